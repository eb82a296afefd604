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
          # The oldest Ubuntu on offer, so that the program needs no recent C library.
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: macos-latest, name: macos-arm64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: lifescope-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked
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

  publish:
    needs: build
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
