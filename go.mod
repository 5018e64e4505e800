module cortado

go 1.26.0

require (
	github.com/cespare/xxhash/v2 v2.3.0
	github.com/ebitengine/purego v0.11.3
	github.com/twitchyliquid64/golang-asm v0.15.1
	golang.org/x/arch v0.34.0
	golang.org/x/sys v0.50.0
)
