name: docprobe comment
description: On workflow_run, keeps one comment on the pull request up to date with docprobe's table

inputs:
  artifact:
    description: The name that the docprobe action gave its artifact. Each name gets a comment of its own.
    default: docprobe

runs:
  using: composite
  steps:
    - name: Build docprobe
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../build.sh"

    - name: Comment
      shell: bash
      env:
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        GITHUB_TOKEN: ${{ github.token }}
      run: node "$GITHUB_ACTION_PATH/../../dist/report/comment/main.js"
