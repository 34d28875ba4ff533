name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system on offer, since a Linux bundle runs only on its own glibc or newer.
          - system: ubuntu-22.04
            program: blanket-desktop
          - system: windows-latest
            program: blanket-desktop.exe
          - system: macos-latest
            program: Blanket Desktop.app/Contents/MacOS/blanket-desktop
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: |
          . packaging/environment.sh
          install_system_packages "$window_packages" binutils xauth xvfb
      - name: Install the Python libraries
        run: python -m pip install --constraint packaging/constraints.txt --editable ".[bundle]"
      # FoamTree's licence forbids passing it on, so it never enters anything that is uploaded.
      - name: Build
        run: python packaging/build_bundle.py --without-foamtree
      - name: Check
        env:
          PROGRAM: ${{ matrix.program }}
          BLANKET_DATA_DIR: ${{ runner.temp }}/empty
          BLANKET_OFFLINE: "1"
        run: |
          test -z "$(find dist -iname 'foamtree.js' -path '*assets*')"
          folder=$(echo dist/*/)
          if [ "$RUNNER_OS" = Linux ]; then
            xvfb-run --auto-servernum --server-args "-screen 0 1920x1200x24" "$folder$PROGRAM" --self-check
          else
            "$folder$PROGRAM" --self-check
          fi
          "$(dirname "$folder$PROGRAM")/blanket" diabetes resources/samples/pima_diabetes.arff --out "$RUNNER_TEMP/out"
      - uses: actions/upload-artifact@v4
        with:
          name: blanket-desktop-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error
