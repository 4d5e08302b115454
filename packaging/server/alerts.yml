groups:
  - name: mcptray
    rules:
      - alert: MCPToolErrors
        expr: sum by (job) (rate(mcp_tool_errors_total[5m])) / sum by (job) (rate(mcp_tool_calls_total[5m])) > 0.05
        labels:
          severity: warning
        annotations:
          summary: Over 5% of the tool calls to {{ $labels.job }} have failed in the last 5 minutes.
