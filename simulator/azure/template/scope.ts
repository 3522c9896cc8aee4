// Evaluates the values of one template.
import { asText, at, type Fields, fieldsAt, isFields, type Json, listAt, same, textAt } from '../json.ts';
import { invalidTemplate } from '../refusal.ts';
import { type Expression, isExpression, parseExpression } from './expression.ts';
import { integer, pureFunctions, type TemplateFunction, text, truth } from './functions.ts';
import { lambdaFunctions } from './lambdas.ts';
import { functionsOf, type Surroundings } from './surroundings.ts';

const MOST_COPIES = 800;

/** reference() was asked about something that is not there yet. */
export class NotYetKnown extends Error {}

export interface Context {
  /** The index of each loop that is open, by its name in lower case. That of a resource's loop is also under ''. */
  loops: Record<string, number>;
  lambdaVariables?: Fields;
  /** Unset before the deployment runs. */
  reference?: (idOrName: string) => Fields;
  /** Called for a value that has to wait for the run, which is then left as it is. */
  onUnknown?: () => void;
}

export class Scope {
  private readonly known = new Map<string, Json | undefined>();

  constructor(
    readonly surroundings: Surroundings,
    private readonly template: Fields,
    private readonly parameters: Fields,
  ) {}

  evaluate(value: Json, context: Context): Json {
    if (Array.isArray(value)) return value.map((item) => this.evaluate(item, context));
    if (isFields(value)) return this.evaluateFields(value, context);
    if (typeof value !== 'string') return value;
    if (!isExpression(value)) return value.replace(/^\[(?=\[[^]*\]$)/, '');
    try {
      return this.compute(parseExpression(value), context);
    } catch (error) {
      if (!(error instanceof NotYetKnown) || !context.onUnknown) throw error;
      context.onUnknown();
      return value;
    }
  }

  /** A `copy` makes a list property out of a loop. */
  evaluateFields(fields: Fields, context: Context): Fields {
    const entries = Object.entries(fields).flatMap(([key, value = null]): [string, Json][] =>
      key === 'copy' && Array.isArray(value)
        ? value.map((loop) => [textAt(loop, 'name'), this.repeat(loop, context)])
        : [[asText(this.evaluate(key, context)), this.evaluate(value, context)]],
    );
    return Object.fromEntries(entries);
  }

  indexesOf(loop: Json, context: Context): number[] {
    const count = integer(this.evaluate(at(loop, 'count') ?? null, context));
    if (count < 0 || count > MOST_COPIES)
      throw invalidTemplate(`The copy count must be from 0 to ${MOST_COPIES}.`);
    return Array.from({ length: count }, (_, index) => index);
  }

  parameter(name: string): Json {
    const given = at(this.parameters, name);
    if (given !== undefined) return given;
    return this.once('parameter', name, at(this.template, 'parameters', name, 'defaultValue'));
  }

  private repeat(loop: Json, context: Context): Json[] {
    const name = textAt(loop, 'name').toLowerCase();
    return this.indexesOf(loop, context).map((index) =>
      this.evaluate(at(loop, 'input') ?? null, { ...context, loops: { ...context.loops, [name]: index } }),
    );
  }

  private variable(name: string): Json {
    const variables = fieldsAt(this.template, 'variables');
    const loop = listAt(variables, 'copy').find(
      (each) => textAt(each, 'name').toLowerCase() === name.toLowerCase(),
    );
    return loop ? this.repeat(loop, { loops: {} }) : this.once('variable', name, at(variables, name));
  }

  /** They refer to one another in any order, so each is evaluated when it is first needed. */
  private once(kind: string, name: string, source: Json | undefined): Json {
    if (source === undefined) throw invalidTemplate(`The template ${kind} '${name}' is not found.`);
    const key = `${kind} ${name.toLowerCase()}`;
    if (!this.known.has(key)) this.known.set(key, undefined).set(key, this.evaluate(source, { loops: {} }));
    const value = this.known.get(key);
    if (value === undefined) throw invalidTemplate(`The template ${kind} '${name}' refers to itself.`);
    return value;
  }

  private compute(expression: Expression, context: Context): Json {
    if (expression.kind === 'literal') return expression.value;
    if (expression.kind === 'member') {
      const [whole, key] = [this.compute(expression.of, context), this.compute(expression.key, context)];
      const member = Array.isArray(whole) ? whole[integer(key)] : at(whole, asText(key));
      if (member === undefined)
        throw invalidTemplate(`The language expression property '${asText(key)}' doesn't exist.`);
      return member;
    }
    const name = expression.name.toLowerCase();
    const operand = (each: Expression | undefined) => (each ? this.compute(each, context) : null);
    const [condition, whenTrue, whenFalse] = expression.operands;
    if (name === 'if') return operand(truth(operand(condition)) ? whenTrue : whenFalse);
    // Both stop at the first operand that settles the matter.
    if (name === 'and') return expression.operands.every((each) => truth(operand(each)));
    if (name === 'or') return expression.operands.some((each) => truth(operand(each)));
    if (name.includes('.')) return this.callOwn(name, expression.operands.map(operand));
    if (Object.hasOwn(lambdaFunctions, name)) {
      const operands = expression.operands.map((each) => this.lambdaOf(each, context) ?? operand(each));
      return lambdaFunctions[name]?.(...operands) ?? null;
    }

    const functions = Object.hasOwn(pureFunctions, name) ? pureFunctions : this.functionsIn(context);
    // listKeys, listAccountSas and the rest are one function for each action whose name begins so.
    const called = name.startsWith('list') ? 'list' : name;
    const call = Object.hasOwn(functions, called) ? functions[called] : undefined;
    if (!call) throw invalidTemplate(`The template function '${expression.name}' is not valid.`);
    return call(...expression.operands.map(operand));
  }

  /** `lambda('item', 'index', body)`. */
  private lambdaOf(expression: Expression, context: Context): TemplateFunction | undefined {
    if (expression.kind !== 'call' || !same(expression.name, 'lambda')) return undefined;
    const names = expression.operands.slice(0, -1).map((each) => text(this.compute(each, context)));
    const [body = expression] = expression.operands.slice(-1);
    return (...values) => {
      const own = Object.fromEntries(names.map((name, index) => [name, values[index]]));
      return this.compute(body, { ...context, lambdaVariables: { ...context.lambdaVariables, ...own } });
    };
  }

  /** A function that the template defines sees only its own parameters. */
  private callOwn(name: string, values: Json[]): Json {
    const [namespace = '', member = ''] = name.split('.');
    const home = listAt(this.template, 'functions').find((each) =>
      same(textAt(each, 'namespace'), namespace),
    );
    const definition = at(home, 'members', member);
    if (!definition) throw invalidTemplate(`The template function '${name}' is not valid.`);
    const given = listAt(definition, 'parameters').map(
      (each, index) => [textAt(each, 'name'), values[index]] as const,
    );
    const inner = new Scope(this.surroundings, this.template, Object.fromEntries(given));
    return inner.evaluate(at(definition, 'output', 'value') ?? null, { loops: {} });
  }

  private functionsIn({ loops, reference, lambdaVariables }: Context): Record<string, TemplateFunction> {
    function resourceCalled(target: Json): Fields {
      if (!reference) throw new NotYetKnown();
      return reference(text(target));
    }
    return {
      ...functionsOf(this.surroundings),
      parameters: (name) => this.parameter(text(name)),
      variables: (name) => this.variable(text(name)),
      lambdavariables: (name) => at(lambdaVariables, text(name)) ?? null,
      copyindex(...operands) {
        const index = loops[operands.find((each) => typeof each === 'string')?.toLowerCase() ?? ''];
        if (index === undefined)
          throw invalidTemplate("The template function 'copyIndex' is not expected at this location.");
        return index + (operands.find((each) => typeof each === 'number') ?? 0);
      },
      reference: (...[target = '', , full]) =>
        full ? resourceCalled(target) : fieldsAt(resourceCalled(target), 'properties'),
      list(target) {
        const value = `key-of-${textAt(resourceCalled(target), 'name')}`;
        return { keys: [{ keyName: 'key1', value }], key1: value };
      },
    };
  }
}
