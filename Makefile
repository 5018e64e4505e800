# BUILD.md describes these targets.
export CGO_ENABLED = 0

GOLANGCI_VERSION = v2.12.2
GOLANGCI ?= bin/golangci-lint-$(GOLANGCI_VERSION)
VERSION ?= 0.1.0
PACKAGE = cortado_$(VERSION)_amd64
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: all jdk test lint demo dist clean

all:
	go build -trimpath -o bin/ ./cmd/...

jdk:
	@test -x "$$JAVA_HOME/bin/javac" || command -v javac >/dev/null || { \
		echo "No JDK found: installing openjdk-17-jdk-headless"; \
		$(SUDO) apt-get update && $(SUDO) apt-get install -y openjdk-17-jdk-headless; }

test: all jdk lint
	go test -trimpath -timeout 12m ./...

# golangci-lint runs gofmt and go vet as well.
lint: $(GOLANGCI)
	$(GOLANGCI) run

bin/golangci-lint-%:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*
	mv bin/golangci-lint $@

demo: all jdk
	bin/cortado-bench demo

dist:
	rm -rf dist
	mkdir -p dist/root/DEBIAN dist/root/usr/share/doc/cortado
	go build -trimpath -ldflags=-w -o dist/root/usr/bin/ ./cmd/...
	cp -r README.md CHANGELOG.md docs dist/root/usr/share/doc/cortado
	tar -C dist/root --owner=0 --group=0 --transform 's,^usr,cortado-$(VERSION),' -czf dist/$(PACKAGE).tar.gz usr
	printf '%s\n' 'Package: cortado' 'Version: $(VERSION)' 'Architecture: amd64' 'Section: java' 'Priority: optional' \
		'Maintainer: The cortado project' 'Depends: libc6, zlib1g, openjdk-17-jre-headless' \
		'Recommends: openjdk-17-jdk-headless' 'Description: Java virtual machine written in Go' > dist/root/DEBIAN/control
	dpkg-deb --root-owner-group --build dist/root dist/$(PACKAGE).deb
	rm -rf dist/root

clean:
	rm -rf bin dist
