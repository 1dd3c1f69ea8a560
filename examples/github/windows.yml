# Copy this to .github/workflows/. It builds an extension's wheel for AMD GPUs on Windows, and needs no GPU.
name: ROCm on Windows

on: [push, pull_request]

permissions:
  contents: read

env:
  PYTORCH_ROCM_ARCH: gfx1100;gfx1201
  # From AMD's HIP SDK download page, whose licence you accept by using it. This one is 6.4.
  HIP_SDK_INSTALLER: https://download.amd.com/developer/eula/rocm-hub/AMD-Software-PRO-Edition-25.Q3-WinSvr2022-For-HIP.exe

jobs:
  wheel:
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - id: sdk
        uses: actions/cache@v4
        with:
          path: C:\Program Files\AMD\ROCm
          key: hip-sdk-${{ env.HIP_SDK_INSTALLER }}
      - name: Install the HIP SDK
        if: steps.sdk.outputs.cache-hit != 'true'
        run: |
          Invoke-WebRequest $env:HIP_SDK_INSTALLER -OutFile "$env:RUNNER_TEMP\hip-sdk.exe"
          Start-Process "$env:RUNNER_TEMP\hip-sdk.exe" -ArgumentList '-install' -NoNewWindow -Wait
      - run: python -m pip install hipify-rs
      # A PyTorch extension also needs a ROCm torch installed here, and --no-build-isolation below.
      - name: Build the wheel
        run: python -m pip wheel . --no-deps --wheel-dir dist --verbose
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-windows-rocm
          path: dist
