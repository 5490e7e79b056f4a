version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        - github.com/hegel/hegel/acceptance_test.expectFailure
        - github.com/hegel/hegel/acceptance_test.expectTrace
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
