name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    name: PostgreSQL ${{ matrix.postgresql }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        postgresql: [15, 16, 17, 18]
    env:
      PG_CONFIG: /usr/lib/postgresql/${{ matrix.postgresql }}/bin/pg_config
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The tests of upgrades build the released commit.
      - name: Enable the PostgreSQL project's packages
        run: sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
      - run: make test WERROR=1
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs-${{ matrix.postgresql }}
          path: .build/log
          include-hidden-files: true

  crosscheck:
    name: Cross-checks on PostgreSQL ${{ matrix.postgresql }}
    runs-on: ubuntu-24.04
    # Ubuntu packages both browsers only as snaps, and its runners do not let Chromium's sandbox
    # start. In Debian they are ordinary packages, and as root the tests go without that sandbox.
    container:
      image: debian:12
      options: --init --shm-size=1g
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        postgresql: [15, 16, 17, 18]
    env:
      PG_CONFIG: /usr/lib/postgresql/${{ matrix.postgresql }}/bin/pg_config
      DEBIAN_FRONTEND: noninteractive
    steps:
      - name: Install git, and enable the PostgreSQL project's packages
        run: |
          apt-get -qq update
          apt-get -qq install --no-install-recommends ca-certificates git gnupg make postgresql-common
          /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # A test opens the form of the released commit.
      - run: make crosscheck WERROR=1
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: crosscheck-logs-${{ matrix.postgresql }}
          path: .build/log
          include-hidden-files: true

  lint:
    runs-on: ubuntu-24.04
    # Linters change their minds between versions, so these are pinned to one distribution's.
    container: debian:12
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: src/tools/packages/get-packages test lint
      - run: make lint
