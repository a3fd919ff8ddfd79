# Builds and tests on Linux, macOS and Windows, each drawing on lavapipe. A tag such as v1.0.0 also gets a release.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64, program: rigview }
          - { os: macos-15, name: macos-arm64, program: rigview }
          - { os: windows-2025, name: windows-x86_64, program: rigview.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4

      # A newer clippy has new lints, which would fail a commit that did not cause them.
      - name: Install the oldest supported Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --no-self-update --profile minimal --component clippy,rustfmt
          rustup default "$version"

      - uses: Swatinem/rust-cache@v2

      - name: Test and lint on Linux
        if: runner.os == 'Linux'
        run: .ci/run

      - name: Test on macOS
        if: runner.os == 'macOS'
        run: |
          brew install shaderc vulkan-loader vulkan-validationlayers mesa ffmpeg
          prefix=$(brew --prefix)
          drivers=("$prefix"/share/vulkan/icd.d/lvp_icd*.json)
          export VK_DRIVER_FILES=${drivers[0]} SHADERC_LIB_DIR=$prefix/lib DYLD_FALLBACK_LIBRARY_PATH=$prefix/lib:/usr/lib
          cargo test --release --locked --no-fail-fast

      - name: Install Vulkan on Windows
        if: runner.os == 'Windows'
        uses: jakoch/install-vulkan-sdk-action@v1
        with:
          install_runtime: true
          install_lavapipe: true
          lavapipe_destination: C:\lavapipe

      # The runner is an administrator, for whom the loader reads the registry and not the environment.
      - name: Test on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $driver = Get-ChildItem C:\lavapipe -Recurse -Filter lvp_icd.x86_64.json | Select-Object -First 1
          reg add HKLM\SOFTWARE\Khronos\Vulkan\Drivers /f /t REG_DWORD /d 0 /v $driver.FullName
          reg add HKLM\SOFTWARE\Khronos\Vulkan\ExplicitLayers /f /t REG_DWORD /d 0 /v "$env:VULKAN_SDK\Bin\VkLayer_khronos_validation.json"
          choco install ffmpeg --no-progress
          cargo test --release --locked --no-fail-fast

      - name: Pack the program
        run: |
          mkdir rigview
          cp "target/release/${{ matrix.program }}" README.md LICENSE-* rigview
          tar -czf "rigview-${{ matrix.name }}.tar.gz" rigview

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: rigview-*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true

      - name: Attach the programs to the tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes rigview-*.tar.gz
