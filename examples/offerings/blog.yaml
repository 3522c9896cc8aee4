# A deployment that is made from the offering in small-web.yaml.
name: blog
offering: { name: small-web, inputs: { cpus: 4 } }
