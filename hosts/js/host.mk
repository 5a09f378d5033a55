# make npm-package   libdpl_lite as WebAssembly with its JavaScript module, packed in build/packages
# make web-demo      the page that classifies and learns drawings, in build/web-demo
# make test-js       the tests of both

WASM := $(BUILD)/js/dpl_lite.wasm
JS_MODULE := $(BUILD)/js/dpl-lite.js
NPM_FOLDER := $(BUILD)/js/package
NPM_PACKAGE := $(BUILD)/packages/dpl-lite-$(VERSION).tgz
NODE_MODULES := hosts/js/node_modules/.package-lock.json
WEB_DEMO := $(BUILD)/web-demo

.PHONY: npm-package web-demo test-js js-tests browser-tests

# Rust's default stack of 1 MB would be most of each model's memory, and the linker's default pads
# every address in the code to five bytes.
$(WASM): FORCE
	$(WITH_TOOLCHAIN) RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=65536 -C link-arg=--compress-relocations" \
		cargo rustc --manifest-path lite/Cargo.toml --locked --profile wasm --crate-type cdylib \
		--target wasm32-unknown-unknown --target-dir $(BUILD)/js/cargo
	@$(call copy_if_changed,$(BUILD)/js/cargo/wasm32-unknown-unknown/wasm/dpl_lite.wasm)

$(JS_MODULE): $(WASM) hosts/js/dpl-lite.js hosts/js/embed.js
	$(WITH_TOOLCHAIN) node hosts/js/embed.js $< $@

$(NODE_MODULES): hosts/js/package-lock.json
	cd hosts/js && $(WITH_TOOLCHAIN) npm ci --silent --no-audit

# tsc checks the types in the comments, and writes the package's declarations from them.
npm-package: $(NPM_PACKAGE)
$(NPM_PACKAGE): $(JS_MODULE) $(NODE_MODULES) $(wildcard hosts/js/*.js* hosts/js/README.md hosts/js/example/*.js) \
	packaging/licences.py
	rm -rf $(NPM_FOLDER) && mkdir -p $(NPM_FOLDER) $(@D)
	$(WITH_TOOLCHAIN) hosts/js/node_modules/.bin/tsc --project hosts/js --outDir $(NPM_FOLDER)
	cp $(WASM) $(JS_MODULE) $(addprefix hosts/js/,package.json README.md) LICENSE-* $(NPM_FOLDER)
	$(SYSTEM_PYTHON) packaging/licences.py lite --target wasm32-unknown-unknown \
		> $(NPM_FOLDER)/LICENSE-THIRD-PARTY
	cd $(NPM_FOLDER) && $(WITH_TOOLCHAIN) npm pack --silent --pack-destination $(call quote,$(abspath $(@D)))

# A kernel model tells digits from other drawings better than a linear one does.
$(WEB_DEMO)/digits.dpl: $(BUILD)/examples/budget
	@mkdir -p $(@D)
	$< rbf 200000 $@

web-demo: $(JS_MODULE) $(WEB_DEMO)/digits.dpl
	cp $< hosts/js/example/* $(WEB_DEMO)

test-js: $(call optional,wasm,js-tests) $(call optional,browser,browser-tests)

js-tests: $(NPM_PACKAGE) $(CASES)/transcript
	$(WITH_TOOLCHAIN) CASES=$(CASES) bash hosts/js/tests/run.sh $<

browser-tests: web-demo $(NPM_PACKAGE)
	$(WITH_TOOLCHAIN) SITE=$(WEB_DEMO) PACKAGE=$(NPM_PACKAGE) \
		node --test --test-reporter=spec hosts/js/tests/page.test.js hosts/js/tests/bundlers.test.js
