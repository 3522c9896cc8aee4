/** The folder of the vendors' schemas and recordings, which are not part of the project. */
export const specs = process.env.TENURE_SPECS;

// Suites share this module, and each has a `describe` of its own.
export const describeWithSpecs = (...suite) => (specs ? describe : describe.skip)(...suite);
