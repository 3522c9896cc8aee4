# A deployment that is made from the offering in small-web.yaml.
name: blog
team: web
offering: { name: small-web, inputs: { cpus: 4 } }
