name: Scoria
description: Installs Scoria, a Vulkan driver that runs on the CPU, and selects it for the rest of the job

inputs:
  tarball:
    description: The path or URL of a tarball from packaging/build. Without one, this version is built once and cached.
    required: false
  sha256:
    description: The checksum that the tarball must have
    required: false

runs:
  using: composite
  steps:
    - id: source
      if: inputs.tarball == ''
      shell: bash
      run: echo "key=$("$GITHUB_ACTION_PATH/packaging/action" --cache-key)" >>"$GITHUB_OUTPUT"
    - if: inputs.tarball == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/scoria
        key: ${{ steps.source.outputs.key }}
    - shell: bash
      env:
        TARBALL: ${{ inputs.tarball }}
        SHA256: ${{ inputs.sha256 }}
      run: '"$GITHUB_ACTION_PATH/packaging/action"'
