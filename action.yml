name: docprobe
description: Tries the Kubernetes examples in your docs on a real scheduler, and fails on those that a change breaks
branding:
  icon: book-open
  color: green

inputs:
  command:
    description: >-
      `compare` fails on what the pull request or push breaks. `check` fails on any example.
      `report` merges the shards that earlier jobs saved as artifacts named `<artifact>-*`.
    default: compare
  args:
    description: More arguments for the command, such as paths. Split at white space, with no quoting or expansion.
    default: ""
  artifact:
    description: The name of the artifact that holds the JSON report. Each use in one workflow needs its own.
    default: docprobe

outputs:
  report:
    description: The path of the JSON report. Empty when docprobe stopped before writing one.
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - name: Build docprobe
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - name: Choose folders and the cache key
      id: prepare
      shell: bash
      env:
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/action/prepare.sh"

    - name: Restore the cluster's programs
      id: restore
      if: inputs.command != 'report'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: ${{ steps.prepare.outputs.key }}
        restore-keys: ${{ steps.prepare.outputs.key }}

    - name: Download the shards
      if: inputs.command == 'report'
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: ${{ inputs.artifact }}-*
        path: ${{ steps.prepare.outputs.work }}/shards

    - name: Run docprobe
      id: run
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
        WORK: ${{ steps.prepare.outputs.work }}
        CACHE: ${{ steps.prepare.outputs.cache }}
        KEY: ${{ steps.prepare.outputs.key }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"

    # Plain actions/cache saves only when the job passes, and a failing pull request is the one that runs again.
    - name: Save the cluster's programs
      if: ${{ !cancelled() && steps.run.outputs.key != '' && steps.run.outputs.key != steps.restore.outputs.cache-matched-key }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: ${{ steps.run.outputs.key }}

    - name: Upload the report
      if: ${{ !cancelled() && steps.run.outputs.report != '' }}
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.run.outputs.report }}
        overwrite: true
