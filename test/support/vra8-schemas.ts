// Checks HTTP exchanges against the vendor's Swagger 2.0 descriptions.
import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { specs } from './specs.ts';

const files = {
  iaas: 'vra-iaas',
  catalog: 'vra-catalog-deployment',
  deployment: 'vra-catalog-deployment',
  blueprint: 'vra-blueprint',
};

/** The vendor describes neither its logins nor its version file. */
const undescribed = /^\/(csp|tm|automation)\//;

/** Where the descriptions are known to be wrong. */
const corrections = {
  'vra-blueprint'({ definitions: { PropertyDefinition } }) {
    // A value of any type is described as an object, so that no number could have a default.
    Object.assign(PropertyDefinition.properties, { default: {}, enum: { type: 'array' } });
  },
  'vra-iaas'({ definitions, paths }) {
    // One of image and imageRef is enough, and likewise for the flavor.
    definitions.MachineSpecification.required = ['name', 'projectId'];
    definitions.MachineSpecification.allOf = ['image', 'flavor'].map((name) => ({
      anyOf: [{ required: [name] }, { required: [`${name}Ref`] }],
    }));
    // A caller cannot know the id and links of a snapshot that it is asking for.
    delete definitions.SnapshotSpecification.required;
    paths['/iaas/api/machines/{id}/disks/{diskId}'].delete.responses[204] = {};
  },
};

const loaded = new Map();

function load(file) {
  if (!loaded.has(file)) {
    const swagger = JSON.parse(readFileSync(`${specs}/vra8/${file}.json`, 'utf8'));
    corrections[file]?.(swagger);
    const ajv = new Ajv({ strict: false, validateSchema: false, allErrors: true, logger: false });
    addFormats(ajv);
    ajv.addSchema({ definitions: swagger.definitions }, 'api');
    loaded.set(file, { swagger, ajv, compiled: new Map() });
  }
  return loaded.get(file);
}

function violations({ ajv, compiled }, schema, value, what) {
  const text = JSON.stringify(schema).replaceAll('"#/definitions/', '"api#/definitions/');
  if (!compiled.has(text)) compiled.set(text, ajv.compile(JSON.parse(text)));
  const validate = compiled.get(text);
  return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`];
}

/** The operation for a path. A literal segment beats a parameter. */
function operationFor({ paths }, method, pathname) {
  const template = Object.keys(paths)
    .filter((candidate) => paths[candidate][method])
    .sort((a, b) => a.split('{').length - b.split('{').length)
    .find((candidate) => new RegExp(`^${candidate.replaceAll(/\{[^}]+\}/g, '[^/]+')}$`).test(pathname));
  return template && { template, ...paths[template][method] };
}

function requestViolations(api, operation, url, body) {
  const declared = (place) => (operation.parameters ?? []).filter((parameter) => parameter.in === place);
  const fromText = ({ type }, text) =>
    type === 'array' ? text.split(',') : ['integer', 'boolean'].includes(type) ? JSON.parse(text) : text;
  const check = ({ name, required, ...schema }, text) =>
    text === null
      ? required
        ? [`${name} is required`]
        : []
      : violations(api, schema, fromText(schema, text), name);
  const [segments, templateSegments] = [url.pathname.split('/'), operation.template.split('/')];

  const found = [
    ...(url.searchParams.has('apiVersion') ? [] : ['apiVersion is not sent']),
    ...[...url.searchParams.keys()]
      .filter((name) => !declared('query').some((parameter) => parameter.name === name))
      .map((name) => `${name} is not a declared parameter`),
    ...declared('query').flatMap((parameter) => check(parameter, url.searchParams.get(parameter.name))),
    ...declared('path').flatMap((parameter) =>
      check(parameter, segments[templateSegments.indexOf(`{${parameter.name}}`)]),
    ),
  ];
  const [{ schema } = {}] = declared('body');
  if (!body) return found;
  if (!schema) return [...found, 'no body is declared'];
  const { properties } = api.swagger.definitions[schema.$ref.split('/').at(-1)];
  const unknown = Object.keys(JSON.parse(body)).filter((field) => !(field in properties));
  return [
    ...found,
    ...unknown.map((field) => `${field} is not a declared field`),
    ...violations(api, schema, JSON.parse(body), 'body'),
  ];
}

function responseViolations(api, operation, { status, body }) {
  const declared = operation.responses[status];
  if (!declared) return [`status ${status} is not declared`];
  return declared.schema ? violations(api, declared.schema, JSON.parse(body), 'answer') : [];
}

/** Answers with the operation that the exchange used, and what is wrong with it in either direction. */
export function checkVra8Exchange({ request, response }) {
  const url = new URL(request.url);
  if (undescribed.test(url.pathname)) return { errors: [] };
  const api = load(files[url.pathname.split('/')[1]]);
  const operation = operationFor(api.swagger, request.method.toLowerCase(), url.pathname);
  if (!operation) return { errors: [`${request.method} ${url.pathname} is not described`] };

  const name = `${request.method} ${operation.template}`;
  const errors = [
    ...requestViolations(api, operation, url, request.body),
    ...responseViolations(api, operation, response),
  ];
  return { operation: name, errors: errors.map((error) => `${name}: ${error}`) };
}
