module github.com/hegel/hegel/bench

go 1.26.0

require (
	github.com/alphadose/haxmap v1.4.1
	github.com/anishathalye/porcupine v1.3.1
	github.com/cornelk/hashmap v1.0.8
	github.com/hashicorp/golang-lru/v2 v2.0.6
	github.com/leanovate/gopter v0.2.11
	github.com/puzpuzpuz/xsync/v4 v4.5.0
	github.com/hegel/hegel v0.0.0
	github.com/spf13/afero v1.9.2
	go.etcd.io/bbolt v1.5.0
	golang.org/x/sync v0.25.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/edsrzf/mmap-go v1.2.0 // indirect
	github.com/fatih/structtag v1.2.0 // indirect
	github.com/gofrs/flock v0.13.2 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/kr/pretty v0.3.1 // indirect
	github.com/kr/text v0.2.0 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/rogpeppe/go-internal v1.9.0 // indirect
	golang.org/x/exp v0.0.0-20221031165847-c99f073a8326 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.8.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/hegel/hegel => ../

tool github.com/hegel/hegel/cmd/hegel
