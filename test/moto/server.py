"""Serves moto on loopback until standard input closes. Prints its address, then the functions' logs."""

import copy
import logging
import os
import sys

from moto.awslambda.models import LambdaFunction
from moto.core.config import default_user_config
from moto.events.models import EventBus
from moto.server import ThreadedMotoServer
from moto.stepfunctions import models as stepfunctions
from moto.stepfunctions.parser.models import stepfunctions_parser_backends

from instances import Instances

node, folder = sys.argv[1:]
logging.getLogger("werkzeug").setLevel(logging.ERROR)
default_user_config["stepfunctions"]["execute_state_machine"] = True

server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
_, port = server.get_host_and_port()
# Where moto's Step Functions looks for moto's Lambda.
os.environ["MOTO_PORT"] = str(port)
address = f"http://127.0.0.1:{port}"
instances = Instances(node, folder, address)

# moto would run a function in Docker.
LambdaFunction._invoke_lambda = lambda function, event: instances.invoke(function, event)
# CloudFormation would create the state machines in the back end that only pretends to run them.
stepfunctions.stepfunctions_backends = stepfunctions_parser_backends
# A Ref to a bus would give moto's own object, where AWS gives the name.
EventBus.physical_resource_id = property(lambda bus: bus.name)
# Starting an execution copies its state machine deeply, which fails on the locks of earlier executions.
stepfunctions.StateMachine.__deepcopy__ = lambda machine, _memo: copy.copy(machine)

print(address, flush=True)
sys.stdin.read()
instances.stop()
# An execution that is still running would keep the process alive.
os._exit(0)
