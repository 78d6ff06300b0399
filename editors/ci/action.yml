name: patois
description: Checks Slang shaders, and annotates the lines at fault.
inputs:
  arguments:
    description: Paths and options for `patois check`, separated by white space.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        # Through the environment, so that the input is never read as shell code.
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        if ! command -v patois >/dev/null; then
          "$GITHUB_ACTION_PATH/../../dev" install "$RUNNER_TEMP/patois"
          PATH=$RUNNER_TEMP/patois/bin:$PATH
        fi
        set -f
        patois check --format github $ARGUMENTS
