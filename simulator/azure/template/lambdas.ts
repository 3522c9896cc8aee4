// The template functions that take a lambda.
import { isFields, type Json, mapFields } from '../json.ts';
import { invalidTemplate } from '../refusal.ts';
import { list, type TemplateFunction, text, truth } from './functions.ts';

type Operand = Json | TemplateFunction | undefined;

function lambda(operand: Operand): TemplateFunction {
  if (typeof operand === 'function') return operand;
  throw invalidTemplate('A template language function expects a lambda.');
}

const value = (operand: Operand): Json => (typeof operand === 'function' ? null : (operand ?? null));

export const lambdaFunctions: Record<string, (...operands: Operand[]) => Json> = {
  map: (items, change) => list(value(items)).map((item, index) => lambda(change)(item, index)),
  filter: (items, fits) => list(value(items)).filter((item, index) => truth(lambda(fits)(item, index))),
  reduce: (items, first, fold) =>
    list(value(items)).reduce((sum, item, index) => lambda(fold)(sum, item, index), value(first)),
  sort: (items, isBefore) => list(value(items)).toSorted((a, b) => (truth(lambda(isBefore)(a, b)) ? -1 : 1)),
  toobject: (items, keyOf, valueOf = (item) => item) =>
    Object.fromEntries(list(value(items)).map((item) => [text(lambda(keyOf)(item)), lambda(valueOf)(item)])),
  mapvalues: (fields, change) =>
    isFields(fields) ? mapFields(fields, (each) => lambda(change)(each)) : null,
};
