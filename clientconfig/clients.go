package clientconfig

import "time"

const (
	usualKey     = "mcpServers"
	braced       = `\$\{[^{}]+\}`
	bracedOrBare = braced + `|\$\w+`
	rooCode      = "User/globalStorage/rooveterinaryinc.roo-cline"
)

// What the models' APIs need. It counts for an app that passes a server's schemas on as they are.
const (
	anthropicAPI = FlatTop | Input2020 | PlainParameters
	openAIAPI    = FlatTop | PlainTop | ArrayItems
	geminiAPI    = ArrayItems
	anyAPI       = anthropicAPI | openAIAPI | geminiAPI
)

// Clients are the AI apps that MCP Tray knows.
var Clients = []Client{
	{
		ID: "claude-desktop", Name: "Claude Desktop", Short: "Claude", Main: true, ReadsOnce: true, MaxResult: 1 << 20,
		key: usualKey, quirks: onlyCommands | strips | startsAtRoot,
		Schemas: anthropicAPI | Output2020, Handshake: claudeHandshake,
		files:    []string{"{config}/Claude/claude_desktop_config.json"},
		packaged: [2]string{"{local}/Packages/Claude_*", "LocalCache/Roaming/Claude/claude_desktop_config.json"},
		installed: []string{
			"{applications}/Claude.app", "~/Applications/Claude.app",
			"{local}/Packages/Claude_*", "{local}/AnthropicClaude", "{lib}/claude-desktop",
		},
		traces: []string{
			"~/Library/Logs/Claude/mcp*", "{config}/Claude/logs/mcp*",
			"{local}/Claude/Logs/mcp*", "{local}/Packages/Claude_*/LocalCache/Roaming/Claude/logs/mcp*",
		},
		extensions: []string{
			"{config}/Claude/Claude Extensions/*/manifest.json",
			"{local}/Packages/Claude_*/LocalCache/Roaming/Claude/Claude Extensions/*/manifest.json",
		},
		erasesEdits: &identity{
			bundleID: "com.anthropic.claudefordesktop",
			programs: []string{
				"windowsapps/claude_*/app/claude.exe", "anthropicclaude/app-*/claude.exe",
				"lib/claude-desktop/claude-desktop", "lib/claude-desktop/node_modules/electron/dist/electron",
			},
		},
	},
	{
		ID: "cursor", Name: "Cursor", Short: "Cursor", Main: true, MaxTools: 80,
		key: usualKey, variables: braced, quirks: splitsCommand | strips,
		NameLimit: 58, // under 60, with one between them
		Schemas:   anyAPI, Handshake: cursorHandshake,
		files:     []string{"~/.cursor/mcp.json"},
		installed: []string{"{config}/Cursor", "{applications}/Cursor.app", "~/Applications/Cursor.app", "{local}/Programs/cursor"},
		traces: []string{
			"{config}/Cursor/logs/*/mcp*", "{config}/Cursor/logs/*/window*/mcp*",
			"{config}/Cursor/logs/*/window*/exthost/anysphere.*/MCP*",
		},
	},
	{
		ID: "vscode", Name: "VS Code", Short: "VS Code", Handshake: vsCodeHandshake, types: []string{"http", "sse"},
		key: "servers", syntax: comments | trailingCommas, typed: true, variables: braced, quirks: expandsTilde,
		// It clears the top of an input and rewrites tuples itself, but fails a chat for the rest.
		Schemas: ArrayItems | DistinctChoices | PlainParameters,
		files:   []string{"{config}/Code/User/mcp.json", "{config}/Code - Insiders/User/mcp.json"},
		traces:  []string{"{config}/Code*/logs/*/window*/mcpServer*"},
	},
	{
		ID: "claude-code", Name: "Claude Code", Short: "Claude Code",
		key: usualKey, syntax: byteOrderMark, variables: braced, locks: true, quirks: needsType | keepsToType,
		types: []string{"http", "streamable-http", "sse", "ws"}, Handshake: claudeCodeHandshake, startLimit: 30 * time.Second,
		NameLimit: 57,                        // 64, with mcp__ and __
		Schemas:   anthropicAPI | Output2020, // the latter inside Claude Desktop
		files:     []string{"$CLAUDE_CONFIG_DIR/.claude.json", "~/.claude.json"},
		installed: []string{"~/.claude"},
		runLogs: []string{
			"~/.cache/claude-cli-nodejs/*", "~/Library/Caches/claude-cli-nodejs/*", "{local}/claude-cli-nodejs/Cache/*",
		},
		traces: []string{"~/.claude/backups/.claude.json*", "~/.claude.json.backup*", "$CLAUDE_CONFIG_DIR/backups/.claude.json*"},
	},
	{
		ID: "windsurf", Name: "Windsurf", Short: "Windsurf", key: usualKey, variables: braced, moreKeys: []string{"serverUrl"},
		Schemas: anyAPI,
		files:   []string{"{dot}/devin/mcp_config.json", "~/.codeium/windsurf/mcp_config.json"},
	},
	{
		ID: "zed", Name: "Zed", Short: "Zed",
		key: "context_servers", syntax: comments | trailingCommas, quirks: usesShell | hasExtensions,
		Schemas: anyAPI,
		files:   []string{"{zed}/settings.json"},
	},
	{
		ID: "codex", Name: "Codex", Short: "Codex", ReadsOnce: true, Handshake: codexHandshake, startLimit: 30 * time.Second,
		key: "mcp_servers", syntax: inTOML | byteOrderMark, quirks: strips,
		Schemas: Input2020, // it leaves out a tool that has a draft-07 tuple, and copes with the rest
		files:   []string{"$CODEX_HOME/config.toml", "~/.codex/config.toml"},
	},
	{
		ID: "gemini", Name: "Gemini CLI", Short: "Gemini",
		key: usualKey, syntax: comments, variables: braced + `|\$\w+|%[A-Za-z_]\w{2,}%`, quirks: sharesFolder,
		Schemas: geminiAPI, Handshake: geminiHandshake, moreKeys: []string{"httpUrl"},
		files:     []string{"$GEMINI_CLI_HOME/.gemini/settings.json", "~/.gemini/settings.json"},
		installed: []string{"$GEMINI_CLI_HOME/.gemini", "~/.gemini/installation_id", "~/.gemini/tmp"},
		extensions: []string{
			"$GEMINI_CLI_HOME/.gemini/extensions/*/gemini-extension.json", "~/.gemini/extensions/*/gemini-extension.json",
		},
	},
	{
		ID: "cline", Name: "Cline", Short: "Cline",
		key: usualKey, variables: `\$\{env:[^{}]+\}`, locks: true, quirks: strips | keepsToType | watchesFile | fillsLock,
		moreKeys: []string{"transport"}, types: []string{"streamableHttp", "http", "sse"},
		Schemas: anyAPI,
		files: []string{
			"$CLINE_MCP_SETTINGS_PATH", "$CLINE_DATA_DIR/settings/cline_mcp_settings.json",
			"$CLINE_DIR/data/settings/cline_mcp_settings.json", "~/.cline/data/settings/cline_mcp_settings.json",
			"{config}/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
		},
		installed: []string{"~/.cline"},
	},
	{
		ID: "lm-studio", Name: "LM Studio", Short: "LM Studio", key: usualKey,
		Schemas: FlatTop, // it looks for parameters under "properties" alone
		files:   []string{"$LMSTUDIO_HOME/mcp.json", "{lm-studio}/mcp.json"},
	},
	{
		ID: "trae", Name: "Trae", Short: "Trae", NoSpaces: true, key: usualKey, variables: `\$\{workspaceFolder\}`,
		Schemas: anyAPI,
		files:   []string{"{config}/Trae/User/mcp.json", "{config}/Trae CN/User/mcp.json"},
	},
	{
		ID: "cherry-studio", Name: "Cherry Studio", Short: "Cherry Studio",
		link: cherryStudioLink, typed: true, quirks: repeatsName, Schemas: anyAPI,
		installed: []string{"{config}/CherryStudio", "{applications}/Cherry Studio.app"},
	},
	{
		ID: "chatbox", Name: "Chatbox", Short: "Chatbox",
		link: chatboxLink, quirks: repeatsName | dropsBackslashes, Schemas: anyAPI,
		installed: []string{"{config}/xyz.chatboxapp.*", "{applications}/Chatbox.app"},
	},
	{
		ID: "raycast", Name: "Raycast", Short: "Raycast",
		link: raycastLink, typed: true, quirks: repeatsName, Schemas: anyAPI,
		installed: []string{"{applications}/Raycast.app", "~/Applications/Raycast.app", "{local}/Packages/Raycast.*"},
	},
	{
		ID: "qoder", Name: "Qoder", Short: "Qoder", link: qoderLink, Schemas: anyAPI,
		installed: []string{"{config}/Qoder", "{applications}/Qoder.app"},
	},
	{
		ID: "jan", Name: "Jan", Short: "Jan",
		key: usualKey, required: `"active": true`, builtIn: []mark{{"official", "true"}}, Schemas: anyAPI,
		files:     []string{"{jan}/mcp_config.json"},
		installed: []string{"{applications}/Jan.app"},
	},
	{
		ID: "anythingllm", Name: "AnythingLLM", Short: "AnythingLLM", ReadsOnce: true, startLimit: 30 * time.Second,
		key: usualKey, types: []string{"streamable", "http", "sse"}, quirks: needsType | keepsToType, Schemas: anyAPI,
		files:     []string{"{config}/anythingllm-desktop/storage/plugins/anythingllm_mcp_servers.json"},
		installed: []string{"{config}/anythingllm-desktop"},
	},
	{
		ID: "goose", Name: "Goose", Short: "Goose", Schemas: anyAPI,
		key: "extensions", syntax: inYAML | byteOrderMark, spelling: gooseSpelling, typed: true, quirks: repeatsName,
		required: `"enabled": true, "description": "", "timeout": 300`,
		builtIn:  []mark{{"type", "builtin"}, {"type", "platform"}, {"type", "frontend"}, {"type", "inline_python"}},
		reserved: []string{
			"apps", "autovisualiser", "chatrecall", "computercontroller", "developer", "extensionmanager",
			"memory", "summon", "todo", "tom", "tutorial",
		},
		files:     []string{"$GOOSE_PATH_ROOT/config/config.yaml", "{goose}/config.yaml"},
		installed: []string{"{applications}/Goose.app"},
	},
	{
		ID: "codebuddy", Name: "CodeBuddy", Short: "CodeBuddy",
		key: usualKey, syntax: lenientJSON, typed: true, variables: braced, Schemas: anyAPI,
		files:   []string{"{codebuddy}/.mcp.json", "{codebuddy}/mcp.json", "~/.codebuddy.json"},
		newFile: "mcp.json", // the editor is said to read no other
	},
	{
		ID: "kiro", Name: "Kiro", Short: "Kiro",
		key: usualKey, syntax: comments | trailingCommas, variables: braced, quirks: watchesFile, Schemas: anthropicAPI,
		files:     []string{"~/.kiro/settings/mcp.json"},
		installed: []string{"~/.kiro", "{applications}/Kiro.app"},
	},
	{
		ID: "antigravity", Name: "Antigravity", Short: "Antigravity",
		key: usualKey, syntax: comments | trailingCommas, moreKeys: []string{"serverUrl"}, Schemas: anyAPI,
		files:     []string{"~/.gemini/config/mcp_config.json", "~/.gemini/antigravity/mcp_config.json"},
		installed: []string{"~/.gemini/antigravity-*", "{applications}/Antigravity.app"},
	},
	{
		ID: "opencode", Name: "OpenCode", Short: "OpenCode", Schemas: anyAPI,
		key: "mcp", syntax: lenientJSON, spelling: openCodeSpelling, typed: true, variables: `\{(env|file):[^{}]+\}`,
		files: []string{"{xdg}/opencode/opencode.json", "{xdg}/opencode/opencode.jsonc", "{xdg}/opencode/config.json"},
	},
	{
		ID: "copilot-cli", Name: "Copilot CLI", Short: "Copilot", Schemas: anyAPI,
		key: usualKey, syntax: lenientJSON, typed: true, required: `"tools": ["*"]`, variables: bracedOrBare,
		quirks:    sharesFolder,
		files:     []string{"$COPILOT_HOME/mcp-config.json", "~/.copilot/mcp-config.json"},
		installed: []string{"$COPILOT_HOME/config.json", "~/.copilot/config.json"},
	},
	{
		ID: "roo-code", Name: "Roo Code", Short: "Roo Code", Schemas: anyAPI,
		key: usualKey, variables: `\$\{(env:[^{}]+|workspaceFolder)\}`, locks: true, staleLock: 31 * time.Second,
		types: []string{"streamable-http", "sse"}, quirks: strips | needsType | keepsToType | watchesFile,
		files:     []string{"{config}/Code/" + rooCode + "/settings/mcp_settings.json"},
		installed: []string{"{config}/Code/" + rooCode},
	},
	{
		ID: "qwen-code", Name: "Qwen Code", Short: "Qwen Code", Schemas: anyAPI,
		key: usualKey, syntax: comments | byteOrderMark, variables: bracedOrBare, moreKeys: []string{"httpUrl"},
		files: []string{"$QWEN_HOME/settings.json", "~/.qwen/settings.json"},
	},
	{
		ID: "qoder-cli", Name: "Qoder CLI", Short: "Qoder CLI", Handshake: Handshake{Discovers: true}, Schemas: anyAPI,
		key: usualKey, syntax: lenientJSON, variables: bracedOrBare, moreKeys: []string{"httpUrl"}, quirks: sharesFolder,
		files:     []string{"$QODER_CONFIG_DIR/settings.json", "~/.qoder/settings.json"},
		installed: []string{"$QODER_CONFIG_DIR/logs/runs", "~/.qoder/logs/runs"},
	},
	{
		ID: "kimi-code", Name: "Kimi Code", Short: "Kimi Code", key: usualKey, Schemas: anyAPI,
		files: []string{"$KIMI_CODE_HOME/mcp.json", "~/.kimi-code/mcp.json"},
	},
}
