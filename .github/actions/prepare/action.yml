name: Prepare
description: Restores the tools and the compiler's cache, and installs what is missing.
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: .tools
        key: tools-${{ runner.os }}-${{ hashFiles('pyproject.toml', 'verif/regress/playtest/tools/catalogue.toml') }}
    - uses: actions/cache@v4
      with:
        path: ~/.cache/ccache
        key: ccache-${{ github.job }}-${{ github.sha }}
        restore-keys: |
          ccache-${{ github.job }}-
          ccache-
    # On Ubuntu, the packages chromium and chromium-driver only install a snap, so the tests use the image's Chrome.
    - run: |
        echo "PLAYTEST_CHROMIUM=google-chrome" >> "$GITHUB_ENV"
        echo "PLAYTEST_CHROMEDRIVER=$CHROMEWEBDRIVER/chromedriver" >> "$GITHUB_ENV"
      shell: bash
    - run: ci/setup
      shell: bash
