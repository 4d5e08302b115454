version: "2"

run:
  build-tags: [clients]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - gosec
    - intrange
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        fyne:
          files: ["!**/app/**", "!**/main_window.go"]
          deny:
            - {pkg: fyne.io, desc: only the window uses Fyne}
        servers:
          files: ["**/servers/**"]
          deny:
            - {pkg: mcptray/keychain, desc: servers know nothing of the keychain}
            - {pkg: mcptray/clientconfig, desc: servers know nothing of AI apps}
            - {pkg: mcptray/internal/manager, desc: imports run one way}
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - {pattern: '^(fmt\.Print(|f|ln)|print|println|(os|syscall|unix|windows)\.Stdout)$', msg: stdout carries the protocol}
        - {pattern: '^mcp\.StdioTransport$', msg: a bad line ends it; use kit.Stdio}
    gosec:
      # Opening the user's files and starting the user's programs is the product's job.
      excludes: [G204, G304, G702, G703]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # The puppet is a server that misbehaves.
      - {path: internal/testbed/puppet\.go, linters: [forbidigo]}
      # Tests seed their randomness, and write programs into scratch folders.
      - {path: _test\.go, linters: [gosec], text: "G(115|302|306|404)"}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [mcptray]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
