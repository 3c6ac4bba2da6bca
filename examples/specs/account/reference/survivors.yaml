format: 1
survivors:
  - line: 'elif choice == "1":'
    becomes: ['elif choice <= "1":', 'elif choice in "1":']
    reason: The choice is 1 or 2 on this line.
