"""Prints cfn-lint's findings for each template. It is used as a library, since conda-forge's command does not start."""

import sys

from cfnlint import lint

for name in sys.argv[1:]:
    with open(name, encoding="utf-8") as template:
        for finding in lint(template.read(), regions=["us-east-1", "eu-west-1"]):
            # A DependsOn that a reference already implies, which the CDK writes for every function's role.
            if finding.rule.id != "W3005":
                print(finding.rule.id, "/".join(map(str, finding.path)), finding.message)
