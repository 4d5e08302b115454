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
        # Imports run one way: app, cli → doctor → manager → launcher, clientconfig, servers, programs → the rest.
        faces:
          files: ["**/*.go", "!$test", "!**/main*.go"]
          deny:
            - {pkg: mcptray/app$, desc: only main uses the window}
            - {pkg: mcptray/internal/cli, desc: only main uses the command line}
        doctor:
          files: ["**/internal/**", "**/servers/**", "**/clientconfig/**", "**/keychain/**", "!$test", "!**/internal/cli/**"]
          deny:
            - {pkg: mcptray/internal/doctor, desc: imports run one way}
        manager:
          files: ["**/internal/**", "**/servers/**", "**/clientconfig/**", "**/keychain/**", "!$test", "!**/internal/cli/**", "!**/internal/doctor/**"]
          deny:
            - {pkg: mcptray/internal/manager, desc: imports run one way}
        parts:
          files: ["**/internal/**", "**/servers/**", "**/clientconfig/**", "**/keychain/**", "!$test", "!**/internal/{cli,doctor,manager}/**"]
          deny:
            - {pkg: mcptray/internal/launcher, desc: only the manager joins the parts}
            - {pkg: mcptray/clientconfig, desc: only the manager joins the parts}
            - {pkg: mcptray/keychain, desc: only the manager handles tokens}
        servers:
          files: ["**/internal/**", "**/clientconfig/**", "**/keychain/**", "!$test", "!**/internal/{cli,doctor,manager,testbed}/**"]
          deny:
            - {pkg: mcptray/servers, desc: only the manager joins the parts}
        programs:
          files: ["**/internal/**", "**/servers/**", "**/clientconfig/**", "**/keychain/**", "!$test", "!**/internal/{doctor,manager,snippet}/**"]
          deny:
            - {pkg: mcptray/internal/programs, desc: only the manager joins the parts}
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
