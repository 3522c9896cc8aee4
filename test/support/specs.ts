/** The folder of the vendors' schemas and recordings, which are not part of the project. */
export const specs = process.env.TENURE_SPECS;

export const describeWithSpecs = specs ? describe : describe.skip;
