// Tool is the vet command alone.
package main

import (
	"os"

	"github.com/hegel/hegel/internal/vet"
)

func main() {
	vet.ServeGoVet()
	os.Exit(vet.Main(os.Args[1:]))
}
