// Stands in for Lambda's Node runtime. Standard input is a socket, with an event or a reply on each line.
import { randomUUID } from 'node:crypto';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const [runtime, handlerName, timeoutSeconds] = process.argv.slice(2);
if (runtime !== `nodejs${parseInt(process.versions.node)}.x`)
  throw new Error(`The function asks for ${runtime}, and this is Node ${process.version}.`);

const [file, exported] = handlerName.split('.');
const { [exported]: handler } = await import(pathToFileURL(`${file}.mjs`));
if (handler.length > 2) throw new Error(`${runtime} refuses a handler that takes a callback.`);

async function invoke(event) {
  const deadline = Date.now() + timeoutSeconds * 1000;
  const context = {
    awsRequestId: randomUUID(),
    functionName: process.env.AWS_LAMBDA_FUNCTION_NAME,
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  try {
    return { failed: false, payload: await handler(event, context) };
  } catch (error) {
    return { failed: true, payload: { errorType: error.name, errorMessage: error.message } };
  }
}

const channel = new Socket({ fd: 0 });
for await (const line of createInterface({ input: channel }))
  channel.write(`${JSON.stringify(await invoke(JSON.parse(line)))}\n`);
