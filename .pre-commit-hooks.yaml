- id: patois-check
  name: Check Slang shaders
  # The whole project, because a change to one file can break those that import it.
  entry: patois check
  language: system
  files: (\.(slang|slangh|hlsl|hlsli|h)|patois\.json)$
  pass_filenames: false
- id: patois-fmt
  name: Format Slang shaders
  entry: patois fmt
  language: system
  files: \.slangh?$
