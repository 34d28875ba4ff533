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
          # Not the latest, since a Linux bundle runs only on its own glibc or newer.
          - system: ubuntu-24.04
            program: blanket-desktop
          - system: windows-latest
          - system: macos-latest
            program: Blanket Desktop.app/Contents/MacOS/blanket-desktop
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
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
      - name: Build the installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          PATH="$PATH:/c/Program Files (x86)/NSIS" python packaging/windows/build_installer.py dist/*-amd64
      - name: Install, check, upgrade and uninstall
        if: runner.os == 'Windows'
        run: python packaging/windows/try_installer.py dist/*-setup.exe
      - name: Check
        if: runner.os != 'Windows'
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
            dist/*-setup.exe
          if-no-files-found: error
      - name: Pack the thorough model
        if: runner.os == 'Linux'
        run: python packaging/build_add_on.py thorough --out add-ons
      - uses: actions/upload-artifact@v4
        if: runner.os == 'Linux'
        with:
          name: blanket-desktop-add-on-thorough
          path: add-ons/*.zip
          if-no-files-found: error
