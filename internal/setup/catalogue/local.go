package catalogue

import "mcptray/internal/state/definition"

// slackApp opens Slack's form for a new app, filled in with the permissions to read and none to post.
const slackApp = `https://api.slack.com/apps?new_app=1&manifest_json=` +
	`%7B%22display_information%22:%7B%22name%22:%22MCP%20Tray%22%7D,%22oauth_config%22:%7B%22scopes%22:%7B%22user%22:%5B` +
	`%22channels:history%22,%22channels:read%22,%22groups:history%22,%22groups:read%22,%22im:history%22,%22im:read%22,` +
	`%22mpim:history%22,%22mpim:read%22,%22users:read%22,%22search:read%22%5D%7D%7D%7D`

// local are the servers from npm, which run on this computer.
var local = []*Listing{
	{
		Form: definition.Form{
			Kind: "slack", Title: "Slack",
			Summary: "Search your messages, and read their threads.",
			Notice:  "It needs a Slack app of your own, which your workspace's admin may have to approve.",
			Try:     "Search Slack for what was said about the launch this week.",
			Tokens: []*definition.Token{{
				Variable: "SLACK_MCP_XOXP_TOKEN", Name: "User OAuth Token",
				Page: slackApp, Open: "Make the Slack app",
				Steps: "Choose your workspace and create the app, which is filled in already. Install it, then copy the token that starts with xoxp-.",
			}},
		},
		Maker: "the community", Group: Work, Keywords: "chat team 聊天 消息 沟通",
		Package: "slack-mcp-server", Version: "1.3.0",
		// With its cache, it answers nothing until it has read every member and channel.
		Args:   []string{"--transport", "stdio", "--no-cache"},
		Hosts:  []string{"mcp.slack.com"},
		Others: []string{"@modelcontextprotocol/server-slack"},
	},
	{
		Form: definition.Form{
			Kind: "obsidian", Title: "Obsidian",
			Summary: "Search, read and write the notes in your vault.",
			Notice:  "Obsidian must be open, with version 4 or 5 of its Local REST API plugin.",
			Try:     "Find my Obsidian notes about typography.",
			Tokens: []*definition.Token{{
				Variable: "OBSIDIAN_API_KEY", Name: "API key",
				Steps: "In that plugin's settings, turn on the non-encrypted (HTTP) server, and copy the API key.",
			}},
		},
		Maker: "the community", Group: Notes, Keywords: "markdown 笔记 知识库",
		Package: "obsidian-mcp-server", Version: "3.2.9", LeastNode: "v24",
		Others: []string{"mcp-obsidian", "obsidian-mcp"},
	},
	{
		Form: definition.Form{
			Kind: "excel", Title: "Excel",
			Summary: "Write values, formulas and formats in workbooks.",
			Notice:  "It can change any workbook on this computer. If you only need to read them, add Files.",
			Try:     "Add a row of totals to this Excel file: <path>",
		},
		Maker: "the community", Group: Notes, Keywords: "spreadsheet xlsx sheet office 表格 电子表格",
		Package: "@negokaz/excel-mcp-server", Version: "0.12.0",
		Others: []string{"excel-mcp-server"},
	},
	{
		Form: definition.Form{
			Kind: "mastergo", Title: "MasterGo",
			Summary: "Read the layers and styles of your designs.",
			Try:     "Describe the layout of this MasterGo frame: <link>",
			Tokens: []*definition.Token{{
				Variable: "MG_MCP_TOKEN", Name: "Personal access token",
				Page: "https://mastergo.com", Open: "Open the token page",
				Steps: "In your personal settings, under Security, generate a personal access token, and copy it.",
			}},
		},
		Maker: "MasterGo", Group: Design, Keywords: "ui prototype 莫高 设计稿 原型",
		Package: "@mastergo/magic-mcp", Version: "0.1.2",
	},
	{
		Form: definition.Form{
			Kind: "drawio", Title: "draw.io",
			Summary: "Draw diagrams that open in your browser, ready to edit.",
			Try:     "Draw our sign-up flow in draw.io.",
		},
		Maker: "draw.io", Group: Design, Keywords: "drawio flowchart mermaid 流程图 图表 画图",
		Package: "@drawio/mcp", Version: "1.6.1",
		Hosts: []string{"mcp.draw.io"},
	},
	{
		Form: definition.Form{
			Kind: "charts", Title: "AntV Charts",
			Summary: "Turn numbers into charts, and ideas into mind maps.",
			Notice:  "Each chart's data is sent to AntV's service, which draws it and gives back a link.",
			Try:     "Make a bar chart: spring 12, summer 19, autumn 9, winter 14.",
		},
		Maker: "AntV", Group: Design, Keywords: "graph plot visualisation visualization 图表 可视化 思维导图",
		Package: "@antv/mcp-server-chart", Version: "0.9.10",
	},
	{
		Form: definition.Form{
			Kind: "brave", Title: "Brave Search",
			Summary: "Search the web, news, pictures and places.",
			Try:     "Search with Brave for this week's news about type design.",
			Tokens: []*definition.Token{{
				// Its only known check spends a search.
				Variable: "BRAVE_API_KEY", Name: "API key",
				Page: "https://api-dashboard.search.brave.com/app/keys", Open: "Open the key page",
				Steps: "Sign up and choose a plan. Then add an API key, and copy it.",
			}},
		},
		Maker: "Brave", Group: Web, Keywords: "internet 搜索 联网 新闻",
		Package: "@brave/brave-search-mcp-server", Version: "2.1.4", LeastNode: "v22",
		Others: []string{"@modelcontextprotocol/server-brave-search", "mcp/brave-search"},
	},
	{
		Form: definition.Form{
			Kind: "tavily", Title: "Tavily",
			Summary: "Research a question on the web, with sources.",
			Try:     "Use Tavily to compare three tools for making mood boards.",
			Tokens: []*definition.Token{{
				Variable: "TAVILY_API_KEY", Name: "API key",
				Page: "https://app.tavily.com/home", Open: "Open the key page",
				Steps: "Sign in, and copy the API key. It starts with tvly-.",
				Check: probe{service: "Tavily", url: "https://api.tavily.com/usage"}.check,
			}},
		},
		Maker: "Tavily", Group: Web, Keywords: "internet search 搜索 联网 调研",
		Package: "tavily-mcp", Version: "0.2.22",
		Hosts: []string{"mcp.tavily.com"},
	},
	{
		Form: definition.Form{
			Kind: "firecrawl", Title: "Firecrawl",
			Summary: "Read web pages and whole sites as clean text.",
			Try:     "Use Firecrawl to read this page, and sum it up: <link>",
			Tokens: []*definition.Token{{
				Variable: "FIRECRAWL_API_KEY", Name: "API key",
				Page: "https://www.firecrawl.dev/app/api-keys", Open: "Open the key page",
				Steps: "Sign in, and copy an API key. It starts with fc-.",
				Check: probe{service: "Firecrawl", url: "https://api.firecrawl.dev/v2/team/credit-usage"}.check,
			}},
		},
		Maker: "Firecrawl", Group: Web, Keywords: "scrape crawl fetch 网页 抓取 爬虫",
		Package: "firecrawl-mcp", Version: "3.26.0", LeastNode: "v22",
		Hosts: []string{"mcp.firecrawl.dev"},
	},
	{
		Form: definition.Form{
			Kind: "playwright", Title: "Playwright",
			Summary: "Open web pages, click through them and take screenshots.",
			Notice:  "It uses Google Chrome, or Edge on Windows, in a window of its own where you are not signed in.",
			Try:     "Open this page with Playwright, and take a screenshot at phone size: <link>",
		},
		Maker: "Microsoft", Group: Web, Keywords: "browser chrome edge 浏览器 截图 网页",
		Package: "@playwright/mcp", Version: "0.0.83",
		// Copies cannot share a profile, and every PC has Edge.
		Args: []string{"--isolated"}, WindowsArgs: []string{"--browser", "msedge"},
	},
	{
		Form: definition.Form{
			Kind: "amap", Title: "Amap",
			Summary: "Find places, routes and the weather in China.",
			Try:     "Use Amap to find the way from Hongqiao station to the Bund.",
			Tokens: []*definition.Token{{
				Variable: "AMAP_MAPS_API_KEY", Name: "API key",
				Page: "https://lbs.amap.com/api/webservice/create-project-and-key", Open: "Open the key page",
				Steps: "Make an application, add a key for the Web Service platform, and copy it.",
			}},
		},
		Maker: "Amap", Group: Web, Keywords: "gaode map travel 高德 地图 路线 天气 导航",
		Package: "@amap/amap-maps-mcp-server", Version: "0.0.8",
		Hosts: []string{"mcp.amap.com"},
	},
	{
		Form: definition.Form{
			Kind: "context7", Title: "Context7",
			Summary: "Current manuals for code libraries, for building prototypes.",
			Try:     "Use Context7 to show how to make a dark theme in Tailwind.",
			Tokens: []*definition.Token{{
				Variable: "CONTEXT7_API_KEY", Name: "API key (optional)",
				Page: "https://context7.com/dashboard", Open: "Open the key page",
				Steps:    "It works without a key, and allows more requests with one. Sign in, make a key, and copy it.",
				Optional: true,
			}},
		},
		Maker: "Upstash", Group: Code, Keywords: "docs documentation 文档 代码",
		Package: "@upstash/context7-mcp", Version: "4.1.1", LeastNode: "v20.18",
		Hosts: []string{"mcp.context7.com"},
	},
}
