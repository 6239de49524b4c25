# A thin front for CMake. Every target does its own set-up, under build/.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTHON ?= python3
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 900
BASE ?= HEAD
# The instruction sets of the Python package, the sanitizers, and the builds for Windows and musl.
ISAS ?= avx2;avx512

VENV := build/venv
MINGW_CXX = $(shell x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
PYTEST := TBLOB_LIBRARY=$(CURDIR)/build/release/libtblob.so $(VENV)/bin/pytest
export LSAN_OPTIONS := suppressions=$(CURDIR)/tests/leaks.supp
MAKEFLAGS += --no-print-directory

# $(call build,preset,targets,options): configures a preset, then builds.
build = cmake --preset $(1) $(3) > /dev/null && cmake --build build/$(1) -j $(JOBS) --target $(2)
check = ctest --test-dir build/$(1) -j $(JOBS) --output-on-failure --no-tests=error

.PHONY: all demo test test-python test-install test-sanitizers test-clang test-cpus test-large test-abi
.PHONY: test-stages test-docs test-macos test-clients python-package
.PHONY: test-all test-races test-fuzzers test-packaging test-wheel test-windows test-musl test-free-threaded
.PHONY: accuracy fuzz replay coverage bench race lint docs install package wheel clean

all:
	$(call build,release,tblob)

demo:
	$(call build,release,demo)
	build/release/docs/examples/demo

test: $(VENV)/test.group
	$(call build,release,all,-DTBLOB_TESTS=ON)
	$(call check,release)
	$(PYTEST) tests/python/test_numpy.py tests/python/test_docs.py

python-package: $(VENV)/test.group
	$(VENV)/bin/pip install --quiet --config-settings=build-dir=build/wheel \
	  '--config-settings=cmake.define.TBLOB_ISAS=$(ISAS)' --config-settings=cmake.define.CMAKE_UNITY_BUILD=ON .

# The Python package, with PyTorch, JAX, Dask and the other packages that it works with. These are
# large downloads.
test-python: all $(VENV)/interop.group python-package
	$(PYTEST) tests/python/test_torch.py tests/python/binding

# The builds that mostly repeat the others. `.ci/run --all` installs their tools.
test-all:
	for target in test-races test-clang test-cpus test-large test-packaging test-wheel test-windows \
	  test-musl test-macos test-clients test-fuzzers; do echo "== make $$target"; $(MAKE) $$target || exit 1; done

# The same tests, and those of the portable wheel, on that wheel.
test-wheel: all wheel $(VENV)/test.group $(VENV)/interop.group
	$(VENV)/bin/pip install --quiet --force-reinstall build/dist/*.whl
	$(PYTEST) tests/wheel tests/python/test_torch.py tests/python/binding

# For example: make test-free-threaded PYTHON=python3.14t
test-free-threaded:
	$(PYTHON) -c 'import sys; assert not sys._is_gil_enabled()'
	$(PYTHON) -m venv build/free-threaded
	build/free-threaded/bin/pip install --quiet --config-settings=cmake.define.TBLOB_ISAS= pytest .
	build/free-threaded/bin/pytest tests/python/binding/test_threads.py

# Installs into a temporary folder, then uses that from C, C++, Python and LuaJIT.
test-install: all $(VENV)/test.group
	$(PYTEST) tests/install -m 'not rebuilds and not clients'

# Needs rustc, bindgen and a conda client.
test-clients: all $(VENV)/test.group build/deps/clients/bin/go
	PATH=$(CURDIR)/build/deps/clients/bin:$$PATH $(PYTEST) tests/install -m clients

# Builds the library again: as a subproject, and as a wheel from a git URL.
test-packaging: all $(VENV)/test.group
	$(PYTEST) tests/install -m rebuilds

test-sanitizers: $(VENV)/test.group $(VENV)/interop.group $(VENV)/lint.group
	$(call build,asan,all,'-DTBLOB_ISAS=$(ISAS)' -DTBLOB_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/$(VENV)/bin/python)
	$(call check,asan)

# Each fuzzer briefly, from a fixed seed.
test-fuzzers:
	$(call build,fuzz,fuzzers,'-DTBLOB_ISAS=$(ISAS)')
	$(call check,fuzz) -R '^fuzz_'

test-races:
	$(call build,tsan,threads)
	TSAN_OPTIONS=ignore_noninstrumented_modules=1 $(call check,tsan) -R threads

# Reads the machine code of the library, and of the AVX2 kernels as Clang compiles them.
test-stages: all
	$(call build,clang,tblob_avx2)
	$(PYTHON) tests/standalone/check_stages.py build/release/libtblob.so
	$(PYTHON) tests/standalone/check_stages.py build/clang/CMakeFiles/tblob_avx2.dir/Unity/*.o

# Clang, and with it LLVM's OpenMP runtime.
test-clang:
	$(call build,clang,host openmp_host conformance)
	$(call check,clang) -R 'host|conformance'
	build/clang/tests/standalone/conformance

# QEMU 7.2 reads 32 bytes for the 16 of vcvtdq2pd, into the tests' guard pages. So the AVX2 kernels
# are not run under it.
test-cpus:
	$(call build,release,conformance,-DTBLOB_TESTS=ON)
	qemu-x86_64 -cpu qemu64 build/release/tests/standalone/conformance baseline 60
	qemu-x86_64 -cpu Dhyana build/release/tests/standalone/conformance avx2 --choice-only
	qemu-x86_64 -cpu Haswell,-f16c build/release/tests/standalone/conformance baseline --choice-only
	$(call build,aarch64,conformance)
	qemu-aarch64 -L /usr/aarch64-linux-gnu build/aarch64/tests/standalone/conformance neon 60

# Needs MinGW-w64 and Wine. Wine's folder links to /, so it is kept out of the tree, where a
# packaging tool would follow that.
test-windows:
	$(call build,windows,tblob conformance loader frozen frozen_1_1 frozen_1_2 many_cpus,'-DTBLOB_ISAS=$(ISAS)')
	export WINEPREFIX=$$(mktemp -d) WINEDEBUG=-all WINEPATH=$(CURDIR)/build/windows; \
	wine build/windows/tests/standalone/many_cpus.exe && \
	tests/standalone/run-ported build/windows tblob.dll 3 .exe wine; \
	status=$$?; wineserver --wait; rm -rf $$WINEPREFIX; exit $$status

# Needs musl's loader.
test-musl test-macos: export ZIG = $(CURDIR)/$(VENV)/bin/python-zig
test-musl: $(VENV)/zig.group
	$(call build,musl,tblob conformance loader frozen frozen_1_1 frozen_1_2,'-DTBLOB_ISAS=$(ISAS)')
	tests/standalone/run-ported build/musl libtblob.so 1

# Zig's linker takes no list of exports, so LLVM's checks that.
test-macos: $(VENV)/zig.group
	$(call build,macos,tblob first graph tensors)
	ld64.lld-14 -dylib -arch arm64 -platform_version macos 13.3 13.3 -undefined dynamic_lookup \
	  -exported_symbols_list capi/tblob.exports $$(find build/macos/CMakeFiles/tblob_* -name '*.o') -o build/macos/listed.dylib
	llvm-nm-14 --extern-only --defined-only -j build/macos/listed.dylib > build/macos/exports
	grep -q '^_tb_copy$$' build/macos/exports && ! grep -v '^_tb_' build/macos/exports

# Needs 9 GB of memory.
test-large:
	$(call build,release,large,-DTBLOB_TESTS=ON)
	build/release/tests/standalone/large

test-abi: all
	capi/abi/check build/release

accuracy:
	$(call build,release,accuracy,-DTBLOB_TESTS=ON)
	build/release/tests/standalone/accuracy

fuzz:
	$(call build,fuzz,fuzzers)
	for name in expression dlpack views; do \
	  mkdir -p build/corpus/$$name && \
	  build/fuzz/tests/fuzz/fuzz_$$name -max_total_time=$(FUZZ_SECONDS) -dict=tests/fuzz/expression.dict \
	    -artifact_prefix=build/ build/corpus/$$name tests/fuzz/inputs/$$name || exit 1; \
	done

# Shows how plans and results differ from those of a commit, and fails if any result does.
replay: all $(VENV)/test.group
	rm -rf build/replay && mkdir -p build/replay && git archive $(BASE) | tar -x -C build/replay
	cd build/replay && $(call build,release,tblob)
	for what in plans results; do \
	  for tree in . build/replay; do \
	    TBLOB_LIBRARY=$$tree/build/release/libtblob.so $(VENV)/bin/python -B tests/python/replay.py $$what \
	      > $$tree/build/$$what.txt || exit 1; \
	  done; \
	  diff -u -F '^[0-9]*:' build/replay/build/$$what.txt build/$$what.txt; \
	done

coverage: $(VENV)/coverage.group $(VENV)/test.group $(VENV)/interop.group $(VENV)/lint.group
	$(call build,coverage,unit_tests faults _tblob,-DTBLOB_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/$(VENV)/bin/python)
	find build/coverage -name '*.gcda' -delete
	$(call check,coverage) -R 'unit|faults'
	PYTHONPATH=$(CURDIR)/build/coverage/python $(PYTEST) tests/python/binding -m 'not installed'
	$(VENV)/bin/gcovr build/coverage --filter src/ --filter capi/ --merge-lines \
	  --exclude-throw-branches --exclude-unreachable-branches --gcov-suspicious-hits-threshold 0 \
	  --merge-mode-functions=merge-use-line-min --print-summary --txt build/coverage.txt

bench:
	$(call build,release,benchmarks,-DTBLOB_BENCH=ON)
	build/release/bench/kernels

race:
	$(call build,release,benchmarks,-DTBLOB_BENCH=ON)
	bench/race/run

lint: $(VENV)/lint.group
	git ls-files '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	cmake --preset lint -DPython_EXECUTABLE=$(CURDIR)/$(VENV)/bin/python > /dev/null
	run-clang-tidy -p build/lint -j $(JOBS) -quiet '^(?!.*nanobind-static)'
	clang-tidy --quiet src/platform/windows/*.cpp -- -std=c++20 -Isrc --target=x86_64-w64-mingw32 \
	  $(addprefix -isystem ,$(wildcard $(MINGW_CXX) $(MINGW_CXX)/x86_64-w64-mingw32))

docs: python-package
	rm -rf build/docs
	$(VENV)/bin/python -B docs/site/pages.py build/docs/pages
	doxygen docs/site/Doxyfile

test-docs: docs
	$(PYTEST) tests/python/test_site.py

install: all
	cmake --install build/release --prefix $(PREFIX)

package: all
	cd build/release && cpack

wheel:
	python/build-wheel $(PYTHON) 'TBLOB_ISAS=$(ISAS)'

clean:
	rm -rf build

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)
	$@ install --quiet 'pip>=25.3'

$(VENV)/%.group: pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --group $*
	touch $@

build/deps/clients/bin/go:
	$$(command -v micromamba || command -v mamba || echo conda) create --yes --quiet \
	  --prefix $(CURDIR)/build/deps/clients --override-channels --channel conda-forge go-nocgo=1.26 openjdk=25
