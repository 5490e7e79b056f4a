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
  exclusions:
    presets:
      - std-error-handling
    rules:
      # These return a failure that they have already checked.
      - linters: [errcheck]
        source: \bexpect[A-Z]\w*\(
formatters:
  enable:
    - gofmt
