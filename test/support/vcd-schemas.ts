// The vendor's XML schemas are not ours to ship. TENURE_SPECS names the folder that has them, under `vcd`.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { memoryPages, validateXML } from 'xmllint-wasm';

/** In place of `test`, for one that needs the schemas. */
export const testWithVcdSchemas = process.env.TENURE_SPECS ? test : test.skip;

const bothSchemas = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:import namespace="http://www.vmware.com/vcloud/v1.5" schemaLocation="vcloud/vcloud.xsd"/>
  <xs:import namespace="http://www.vmware.com/vcloud/versions" schemaLocation="versioning/versions.xsd"/>
</xs:schema>`;

/** Validates the documents in one run, and answers with a line for each error, which names the document's index. */
export async function vcdSchemaErrors(documents) {
  const folder = path.join(process.env.TENURE_SPECS, 'vcd');
  const preload = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.xsd'))
    .map((name) => ({ fileName: name, contents: readFileSync(path.join(folder, name), 'utf8') }));
  const { valid, rawOutput } = await validateXML({
    xml: documents.map((contents, index) => ({ fileName: `document-${index}.xml`, contents })),
    schema: { fileName: 'both.xsd', contents: bothSchemas },
    preload,
    maxMemoryPages: memoryPages.GiB,
  });
  return valid ? [] : rawOutput.split('\n').filter((line) => line && !line.endsWith(' validates'));
}
