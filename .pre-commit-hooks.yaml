# Any doc, manifest or deleted file can change the team, so both hooks look at the whole repository on every commit.
- id: stnl-gate
  name: stnl gate
  description: Fail when the agent files are broken or no longer match the docs.
  entry: stnl gate
  language: python
  pass_filenames: false
  always_run: true
- id: stnl-specialize
  name: stnl specialize
  description: Rebuild the agent files that no longer match the docs.
  entry: stnl specialize
  language: python
  pass_filenames: false
  always_run: true
