"""Does to moto what `cdk bootstrap` and `cdk deploy` would do to an account. Prints the stack's resources."""

import json
import shutil
import sys
from pathlib import Path

import boto3

address, assembly = sys.argv[1], Path(sys.argv[2])
s3, ssm, sts, cloudformation = (
    boto3.client(service, endpoint_url=address) for service in ("s3", "ssm", "sts", "cloudformation")
)

template = json.loads((assembly / "Tenure.template.json").read_text())
# moto's CloudFormation skips the HTTP API, and then fails on the output that names it.
del template["Outputs"]["Url"]
# The same goes for the alarms, and the dashboard that names them.
del template["Resources"][template["Outputs"].pop("DashboardName")["Value"]["Ref"]]
# Its VPC endpoints have no names, and it knows only some parts of a REST API.
for name, resource in list(template["Resources"].items()):
    variables = resource.get("Properties", {}).get("Environment", {}).get("Variables", {})
    variables.pop("AWS_ENDPOINT_URL_DYNAMODB", None)
    variables.pop("TENURE_CONSOLE", None)
    if "TENURE_URL" in variables:
        variables["TENURE_URL"] = address
    if name.startswith("ServicePrivateApi"):
        del template["Resources"][name]
template["Outputs"].pop("ConsoleUrl", None)

bucket = f"cdk-hnb659fds-assets-{sts.get_caller_identity()['Account']}-{s3.meta.region_name}"
s3.create_bucket(Bucket=bucket)
ssm.put_parameter(Name=template["Parameters"]["BootstrapVersion"]["Default"], Type="String", Value="30")

for asset in json.loads((assembly / "Tenure.assets.json").read_text())["files"].values():
    if asset["source"]["packaging"] == "zip":
        source = assembly / asset["source"]["path"]
        archive = Path(shutil.make_archive(source, "zip", source))
        for destination in asset["destinations"].values():
            s3.put_object(Bucket=bucket, Key=destination["objectKey"], Body=archive.read_bytes())

cloudformation.create_stack(StackName="Tenure", TemplateBody=json.dumps(template), Capabilities=["CAPABILITY_IAM"])
cloudformation.get_waiter("stack_create_complete").wait(StackName="Tenure", WaiterConfig={"Delay": 1})
resources = cloudformation.describe_stack_resources(StackName="Tenure")["StackResources"]
created = [resource for resource in resources if "LogicalResourceId" in resource]
print(json.dumps({resource["LogicalResourceId"]: resource.get("PhysicalResourceId") for resource in created}))
