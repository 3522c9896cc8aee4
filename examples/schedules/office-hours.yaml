timeZone: Europe/Berlin
rules:
  - { days: mon-fri, start: '07:00', stop: '19:00' }
