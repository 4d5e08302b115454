package catalogue

import "mcptray/internal/state/definition"

// hosted are the servers that their services run.
var hosted = []*Listing{
	{
		Form: definition.Form{
			Kind: "notion", Title: "Notion",
			Summary: "Search, read and edit your Notion pages.",
			Try:     "Find my latest meeting notes in Notion, and list what is still to do.",
		},
		Maker: "Notion", Group: Notes, Keywords: "wiki docs page database 笔记 文档 知识库",
		URL: "https://mcp.notion.com/mcp", SignIn: true, StoredAs: "notion-hosted", ByToken: notionByToken,
		Others: []string{"@suekou/mcp-notion-server", "mcp/notion"},
	},
	{
		Form: definition.Form{
			Kind: "linear", Title: "Linear",
			Summary: "Find, create and update issues and projects.",
			Try:     "Which Linear issues are assigned to me?",
			Tokens: []*definition.Token{{
				Variable: "LINEAR_API_KEY", Name: "API key",
				Page: "https://linear.app/settings/account/security", Open: "Open the key page",
				Steps: "Under Settings, Account, Security, make a personal API key, and copy it.",
			}},
		},
		Maker: "Linear", Group: Work, Keywords: "task ticket bug roadmap 任务 工单 项目管理",
		URL: "https://mcp.linear.app/mcp", SignIn: true,
		Others: []string{"linear-mcp", "linear-mcp-server", "mcp-server-linear", "@tacticlaunch/mcp-linear"},
	},
	{
		Form: definition.Form{
			Kind: "atlassian", Title: "Atlassian",
			Summary: "Work with Jira issues and Confluence pages in the cloud.",
			Try:     "Find the Confluence pages about our launch, and the Jira issues that they name.",
		},
		Maker: "Atlassian", Group: Work, Keywords: "rovo wiki task ticket 任务 工单 项目管理 知识库",
		URL: "https://mcp.atlassian.com/v2/mcp", SignIn: true,
		Others: []string{"mcp-atlassian", "ghcr.io/sooperset/mcp-atlassian"},
		Sites:  ".atlassian.net", Outdated: "https://mcp.atlassian.com/v1/",
	},
	{
		Form: definition.Form{
			Kind: "monday", Title: "monday.com",
			Summary: "Read and update your boards and their items.",
			Try:     "What is overdue on my monday.com boards?",
		},
		Maker: "monday.com", Group: Work, Keywords: "task project 任务 项目管理 看板",
		URL: "https://mcp.monday.com/mcp", SignIn: true,
		Others: []string{"@mondaydotcomorg/monday-api-mcp"},
	},
	{
		Form: definition.Form{
			Kind: "todoist", Title: "Todoist",
			Summary: "See, add and complete your tasks.",
			Try:     "What is due in Todoist this week?",
		},
		Maker: "Doist", Group: Work, Keywords: "todo reminder 待办 任务 清单",
		URL: "https://ai.todoist.net/mcp", SignIn: true, StoredAs: "todoist-hosted", ByToken: todoistByToken,
		Others: []string{"@doist/todoist-ai", "@abhiz123/todoist-mcp-server"},
	},
	{
		Form: definition.Form{
			Kind: "airtable", Title: "Airtable",
			Summary: "Look up and change records in your Airtable bases.",
			Try:     "List my Airtable bases, and describe the tables in the first.",
		},
		Maker: "Airtable", Group: Work, Keywords: "database spreadsheet table 表格 数据库",
		URL: "https://mcp.airtable.com/mcp", SignIn: true, StoredAs: "airtable-hosted", ByToken: airtableByToken,
	},
	{
		Form: definition.Form{
			Kind: "zapier", Title: "Zapier",
			Summary: "Reach Gmail, your calendar and thousands of other apps.",
			Try:     "Which Zapier actions can you use?",
			Tokens: []*definition.Token{{
				Variable: "ZAPIER_TOKEN", Name: "Connection token",
				Page: "https://mcp.zapier.com", Open: "Open the token page",
				Steps: "Add an MCP server, and choose Other as its AI agent. On its Connect tab, generate a token, and copy only the token.",
			}},
		},
		Maker: "Zapier", Group: Work, Keywords: "automation email mail gmail outlook calendar google sheets 自动化 邮件 邮箱 日历",
		URL: "https://mcp.zapier.com/api/v1/connect",
	},
	{
		Form: definition.Form{
			Kind: "fireflies", Title: "Fireflies",
			Summary: "Search the transcripts and summaries of your meetings.",
			Try:     "What did we agree in my last meeting in Fireflies?",
		},
		Maker: "Fireflies", Group: Notes, Keywords: "call recording minutes 会议 纪要 录音 转写",
		URL: "https://api.fireflies.ai/mcp", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "granola", Title: "Granola",
			Summary: "Ask about your meeting notes.",
			Try:     "List the action items in this week's Granola notes.",
		},
		Maker: "Granola", Group: Notes, Keywords: "call transcript minutes 会议 纪要 笔记",
		URL: "https://mcp.granola.ai/mcp", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "egnyte", Title: "Egnyte",
			Summary: "Search and read your company's shared files.",
			Try:     "Find the newest brand guidelines in Egnyte.",
		},
		Maker: "Egnyte", Group: Notes, Keywords: "drive storage document 网盘 文件 文档",
		URL: "https://mcp-server.egnyte.com/mcp", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "miro", Title: "Miro",
			Summary: "Read your boards, and draw diagrams on them.",
			Try:     "Sum up this Miro board: <link>",
		},
		Maker: "Miro", Group: Design, Keywords: "whiteboard diagram sticky workshop 白板 便签 流程图",
		URL: "https://mcp.miro.com/", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "webflow", Title: "Webflow",
			Summary: "Edit your sites' pages and collections.",
			Try:     "List my Webflow sites and their collections.",
		},
		Maker: "Webflow", Group: Design, Keywords: "website cms blog 网站 建站",
		URL: "https://mcp.webflow.com/mcp", SignIn: true,
		Others: []string{"webflow-mcp-server"},
	},
	{
		Form: definition.Form{
			Kind: "wix", Title: "Wix",
			Summary: "Manage your sites, with their shops and bookings.",
			Try:     "List my Wix sites.",
		},
		Maker: "Wix", Group: Design, Keywords: "website store shop 网站 建站 网店",
		URL: "https://mcp.wix.com/mcp", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "stripe", Title: "Stripe",
			Summary: "Look up customers, payments and invoices.",
			Notice:  "It can also make changes, such as refunds. Turn off the tools that you do not want on its Tools tab.",
			Try:     "List my ten latest Stripe payments.",
			Tokens: []*definition.Token{{
				Variable: "STRIPE_API_KEY", Name: "Restricted key",
				Page: "https://dashboard.stripe.com/apikeys", Open: "Open the key page",
				Steps: "Make a restricted key with only the permissions that it needs, and copy it.",
			}},
		},
		Maker: "Stripe", Group: Business, Keywords: "billing money subscription 支付 收款 账单 订阅",
		URL: "https://mcp.stripe.com", SignIn: true,
		Others: []string{"@stripe/mcp"},
	},
	{
		Form: definition.Form{
			Kind: "paypal", Title: "PayPal",
			Summary: "Send invoices, and look up orders and transactions.",
			Notice:  "It can also make changes, such as refunds. Turn off the tools that you do not want on its Tools tab.",
			Try:     "Which of my PayPal invoices are unpaid?",
		},
		Maker: "PayPal", Group: Business, Keywords: "payment money 贝宝 支付 收款 发票",
		URL: "https://mcp.paypal.com/mcp", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "klaviyo", Title: "Klaviyo",
			Summary: "See how your email campaigns do, and draft new ones.",
			Try:     "Which Klaviyo campaign did best last month?",
		},
		Maker: "Klaviyo", Group: Business, Keywords: "marketing newsletter 营销 邮件",
		URL: "https://mcp.klaviyo.com/mcp", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "attio", Title: "Attio",
			Summary: "Find and update people, companies and deals.",
			Try:     "Which deals in Attio have had no news for a month?",
		},
		Maker: "Attio", Group: Business, Keywords: "crm sales customer contact 客户 销售",
		URL: "https://mcp.attio.com/mcp", SignIn: true,
	},
	{
		Form: definition.Form{
			Kind: "exa", Title: "Exa",
			Summary: "Search the web, and read the pages that it finds.",
			Notice:  "It works without an account, for a limited number of searches.",
			Try:     "Search with Exa for three recent articles on colour in packaging.",
		},
		Maker: "Exa", Group: Web, Keywords: "internet research 搜索 联网 网页",
		URL:    "https://mcp.exa.ai/mcp",
		Others: []string{"exa-mcp-server"},
	},
	{
		Form: definition.Form{
			Kind: "perplexity", Title: "Perplexity",
			Summary: "Get answers from the web, with their sources.",
			Try:     "Ask Perplexity what changed in accessibility law this year.",
			Tokens: []*definition.Token{{
				Variable: "PERPLEXITY_API_KEY", Name: "API key",
				Page: "https://console.perplexity.ai", Open: "Open the key page",
				Steps: "Sign in, make an API key, and copy it. Perplexity charges for its use.",
			}},
		},
		Maker: "Perplexity", Group: Web, Keywords: "internet search research 搜索 联网 调研",
		URL:    "https://api.perplexity.ai/mcp",
		Others: []string{"@perplexity-ai/mcp-server", "server-perplexity-ask"},
	},
	{
		Form: definition.Form{
			Kind: "github", Title: "GitHub",
			Summary: "Read and change issues, pull requests and code.",
			Try:     "Which GitHub issues are assigned to me?",
			Tokens: []*definition.Token{{
				Variable: "GITHUB_PERSONAL_ACCESS_TOKEN", Name: "Personal access token",
				Page: "https://github.com/settings/personal-access-tokens/new", Open: "Open the token page",
				Steps: "Name the token, choose its repositories, and allow Contents, Issues and Pull requests. Then generate it and copy it.",
				Check: probe{service: "GitHub", url: "https://api.github.com/user", account: "login"}.check,
			}},
		},
		Maker: "GitHub", Group: Code, Keywords: "git repository 代码 仓库",
		URL:    "https://api.githubcopilot.com/mcp/",
		Others: []string{"@modelcontextprotocol/server-github", "ghcr.io/github/github-mcp-server"},
	},
	{
		Form: definition.Form{
			Kind: "sentry", Title: "Sentry",
			Summary: "See which errors your users meet, and why.",
			Try:     "Which Sentry errors reached the most users this week?",
		},
		Maker: "Sentry", Group: Code, Keywords: "crash bug monitoring 错误 崩溃 监控",
		URL: "https://mcp.sentry.dev/mcp", SignIn: true,
		Others: []string{"@sentry/mcp-server"},
	},
	{
		Form: definition.Form{
			Kind: "supabase", Title: "Supabase",
			Summary: "Look into and change your projects' databases.",
			Notice:  "It can change and delete data. Try it on a project that holds nothing important.",
			Try:     "Describe the tables in my Supabase project.",
		},
		Maker: "Supabase", Group: Code, Keywords: "postgres sql backend 数据库 后端",
		URL: "https://mcp.supabase.com/mcp", SignIn: true,
		Others: []string{"@supabase/mcp-server-supabase"},
	},
}
