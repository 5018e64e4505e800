# BUILD.md describes these targets.
export CGO_ENABLED = 0

GOLANGCI_VERSION = v2.12.2
GOLANGCI ?= bin/golangci-lint-$(GOLANGCI_VERSION)
VERSION = $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' runtime/vm/properties.go)
PACKAGE = cortado_$(VERSION)_amd64
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: all jdk cc test lint demo bench-jni dist clean

all:
	go build -trimpath -o bin/ ./cmd/...

jdk:
	@test -x "$$JAVA_HOME/bin/javac" || command -v javac >/dev/null || { \
		echo "No JDK found: installing openjdk-17-jdk-headless"; \
		$(SUDO) apt-get update && $(SUDO) apt-get install -y openjdk-17-jdk-headless; }

# The JNI tests compile C.
cc:
	@command -v gcc >/dev/null || { $(SUDO) apt-get update && $(SUDO) apt-get install -y gcc libc6-dev; }

test: all jdk cc lint
	go test -trimpath -timeout 12m ./...
	@go test -C test -trimpath -run InstalledJDKs | grep JDK

# golangci-lint runs gofmt and go vet as well.
lint: $(GOLANGCI)
	$(GOLANGCI) run

bin/golangci-lint-%:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*
	mv bin/golangci-lint $@

demo: all jdk
	bin/cortado-bench demo

JDK = $(or $(JAVA_HOME),$(abspath $(realpath $(shell command -v javac))/../..))

bench-jni: all jdk cc
	$(JDK)/bin/javac -d bin/jni bench/jni/JniCosts.java
	gcc -O2 -shared -fPIC -I$(JDK)/include -I$(JDK)/include/linux -o bin/jni/libcosts.so bench/jni/costs.c
	@for vm in $(JDK)/bin/java bin/cortado; do echo $$vm; $$vm -Djava.library.path=bin/jni -cp bin/jni JniCosts; done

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
