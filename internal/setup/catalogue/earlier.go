package catalogue

import "mcptray/internal/state/definition"

// earlier are the servers whose place in the gallery a hosted or a built-in one has taken. Users still have them.
var earlier = []*Listing{notionByToken, todoistByToken, airtableByToken, officialMemory}

var notionByToken = &Listing{
	Form: definition.Form{
		Kind: "notion", Title: "Notion",
		Summary: "Search, read and edit the Notion pages that you share with it.",
		Try:     "Find my latest meeting notes in Notion, and list what is still to do.",
		Tokens: []*definition.Token{{
			Variable: "NOTION_TOKEN", Name: "Integration secret",
			Page: "https://www.notion.so/profile/integrations", Open: "Open the token page",
			Steps: "Make an internal integration, and copy its secret. Then give it access to some pages: it sees none until you do.",
			Check: probe{
				service: "Notion", url: "https://api.notion.com/v1/users/me",
				header: [2]string{"Notion-Version", "2025-09-03"}, account: "bot.workspace_name",
			}.check,
		}},
	},
	Maker: "Notion", Package: "@notionhq/notion-mcp-server", Version: "2.5.2",
}

var todoistByToken = &Listing{
	Form: definition.Form{
		Kind: "todoist", Title: "Todoist",
		Summary: "See, add and complete your tasks.",
		Try:     "What is due in Todoist this week?",
		Tokens: []*definition.Token{{
			Variable: "TODOIST_API_KEY", Name: "API token",
			Page: "https://app.todoist.com/app/settings/integrations/developer", Open: "Open the token page",
			Steps: "Under Settings, Integrations, Developer, copy the API token.",
			Check: probe{service: "Todoist", url: "https://api.todoist.com/api/v1/projects?limit=1"}.check,
		}},
	},
	Maker: "Doist", Package: "@doist/todoist-mcp", Version: "11.0.0",
}

var airtableByToken = &Listing{
	Form: definition.Form{
		Kind: "airtable", Title: "Airtable",
		Summary: "Look up and change records in your Airtable bases.",
		Try:     "List my Airtable bases, and describe the tables in the first.",
		Tokens: []*definition.Token{{
			Variable: "AIRTABLE_API_KEY", Name: "Personal access token",
			Page: "https://airtable.com/create/tokens/new", Open: "Open the token page",
			Steps: "Name the token, add the bases that it may use and these scopes, then copy it.",
			Boxes: []definition.Box{
				{Label: "schema.bases:read", Why: "to see the tables"},
				{Label: "data.records:read", Why: "to read records"},
				{Label: "data.records:write", Why: "only if it may change them"},
			},
			Check: probe{service: "Airtable", url: "https://api.airtable.com/v0/meta/bases"}.check,
		}},
	},
	Maker: "the community", Package: "airtable-mcp-server", Version: "1.14.0",
}

var officialMemory = &Listing{
	Form: definition.Form{
		Kind: "memory", Title: "Memory",
		Summary: "Remember facts from one chat to the next, on this computer.",
		Try:     "Remember that our brand colour is teal.",
	},
	Maker: "the MCP project", Package: "@modelcontextprotocol/server-memory", Version: "2026.8.31",
}
