// Program checks a property outside go test, and lists the flags that it has.
package main

import (
	"flag"
	"fmt"

	"github.com/hegel/hegel"
)

func main() {
	flag.Parse()
	flag.VisitAll(func(f *flag.Flag) { fmt.Println("flag", f.Name) })
	fmt.Println(hegel.CheckAll(func(n uint) bool { return n < 5 }))
}
