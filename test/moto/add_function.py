"""Creates a function that is not the stack's, from the module on standard input."""

import io
import sys
import zipfile

import boto3

address, name, runtime = sys.argv[1:]
iam, functions = (boto3.client(service, endpoint_url=address) for service in ("iam", "lambda"))

archive = io.BytesIO()
with zipfile.ZipFile(archive, "w") as files:
    files.writestr("index.mjs", sys.stdin.read())
role = iam.create_role(RoleName=name, AssumeRolePolicyDocument="{}")["Role"]["Arn"]
created = functions.create_function(
    FunctionName=name, Runtime=runtime, Role=role, Handler="index.handler", Code={"ZipFile": archive.getvalue()}
)
print(created["FunctionArn"])
