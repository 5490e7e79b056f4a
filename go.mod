module github.com/hegel/hegel

go 1.26.0

require (
	github.com/edsrzf/mmap-go v1.2.0
	github.com/fatih/structtag v1.2.0
	github.com/gofrs/flock v0.13.2
	github.com/google/go-cmp v0.7.0
	github.com/kr/pretty v0.3.1
	github.com/rivo/uniseg v0.4.7
	golang.org/x/mod v0.43.0
	golang.org/x/sync v0.25.0
	golang.org/x/tools v0.53.0
)

require (
	github.com/kr/text v0.2.0 // indirect
	github.com/rogpeppe/go-internal v1.9.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)
