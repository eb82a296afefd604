name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # It is built in Debian 12, so that the program needs no recent C library.
          - { os: ubuntu-latest, name: linux-x86_64, container: 'rust:bookworm' }
          - { os: macos-latest, name: macos-arm64 }
          # With the C runtime linked in, it starts without Visual C++'s redistributable.
          - { os: windows-latest, name: windows-x86_64, flags: '-C target-feature=+crt-static' }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: lifescope-${{ github.ref_name }}-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo +stable build --release --locked
      - name: Pack
        run: |
          mkdir "$ARCHIVE" dist
          cp -r README.md LICENSE-APACHE LICENSE-MIT docs "$ARCHIVE"
          if [[ $RUNNER_OS == Windows ]]; then
            cp target/release/lifescope.exe "$ARCHIVE"
            7z a "dist/$ARCHIVE.zip" "$ARCHIVE"
          else
            cp target/release/lifescope assets/lifescope.desktop assets/lifescope.svg "$ARCHIVE"
            tar czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*

  # One wheel for each system serves every Python from 3.10 on.
  wheels:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.10'
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          rust-toolchain: stable
          manylinux: '2_28'
      - name: Try the wheel outside the checkout
        run: |
          pip install dist/*.whl
          cd "$RUNNER_TEMP"
          python -c "import golly, lifescope; assert lifescope.Pattern('acorn')[5206].population == 633"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*

  publish:
    needs: [build, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" lifescope-* --repo "$GITHUB_REPOSITORY" --draft --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
