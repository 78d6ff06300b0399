name: patois
description: Checks Slang shaders, and annotates the lines at fault.
inputs:
  arguments:
    description: Paths and options for `patois check`, separated by white space.
    default: ""
  package:
    description: The path of a release's zip or tarball, which may have a wildcard. Windows needs it, or patois on PATH.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        # Through the environment, so that the input is never read as shell code.
        ARGUMENTS: ${{ inputs.arguments }}
        PACKAGE: ${{ inputs.package }}
      run: |
        if [[ -n ${PACKAGE:-} ]]; then
          archive=$(compgen -G "${PACKAGE//\\//}") || { echo "no file matches $PACKAGE" >&2; exit 2; }
          folder=$(mktemp -d)
          if [[ $archive == *.zip ]]; then unzip -q "$archive" -d "$folder"; else tar -xzC "$folder" <"$archive"; fi
          PATH=$(echo "$folder"/patois-*/bin):$PATH
        elif ! command -v patois >/dev/null; then
          [[ ${RUNNER_OS:-} != Windows ]] || { echo "on Windows, name the zip of patois as the input 'package'" >&2; exit 2; }
          "$GITHUB_ACTION_PATH/../../dev" install "$RUNNER_TEMP/patois"
          PATH=$RUNNER_TEMP/patois/bin:$PATH
        fi
        set -f
        patois check --format github $ARGUMENTS
