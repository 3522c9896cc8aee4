// Real Chromium, on the console that `tenure local` serves.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { afterTest } from '../support/cleanup.ts';

export const WIDE = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 740 };

let browser;

function findChromium() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const found = process.env.TENURE_CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error('These tests need chromium on the PATH, or its path in TENURE_CHROMIUM.');
  return found;
}

/** Call it at the top of a test file. */
export function useChromium() {
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: findChromium(),
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    });
  });
  afterAll(() => browser?.close());
}

/** An uncaught error, or anything that the content security policy stops, fails the test. */
export async function newPage(options = {}) {
  const context = await browser.newContext({
    viewport: WIDE,
    locale: 'en-GB',
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(Number(process.env.TENURE_PATIENCE_MS ?? 60_000));
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().stack));
  await context.exposeFunction('reportViolation', (what) => faults.push(what));
  await context.addInitScript(
    `addEventListener('securitypolicyviolation', (event) => reportViolation(event.violatedDirective + ' stopped ' + event.blockedURI))`,
  );
  afterTest(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

export async function openConsole(tenure, { at = '/', token = tenure.service.token, ...options } = {}) {
  const page = await newPage({ baseURL: tenure.service.url, ...options });
  await page.goto(`${at}#token=${token}`);
  await page.getByRole('navigation', { name: 'Sections' }).waitFor();
  return page;
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const field = (within, name) => within.getByLabel(name, { exact: true });
export const card = (within, name) => within.getByRole('region', { name, exact: true });
export const heading = (within, name) => within.getByRole('heading', { name, exact: true });
export const dialogOf = (page) => page.getByRole('dialog');
export const sees = (within, text) => within.getByText(text).first().waitFor();
export const seesStatus = (page, status) => sees(page.getByRole('status', { name: 'Status' }), status);

export async function choose(page, menu, item) {
  await button(page, menu).click();
  await button(page.locator('.menu-items'), item).click();
}

/** Presses the dialog's button, and waits until the request has been accepted. */
export async function confirm(page, name) {
  await button(dialogOf(page), name).click();
  await dialogOf(page)
    .waitFor({ state: 'detached' })
    .catch(async (cause) => {
      throw new Error(`The dialog stayed open: ${await dialogOf(page).innerText()}`, { cause });
    });
}

/** The service's clock stands still, so that a running operation can be looked at. This lets them all end. */
export function letWorkEnd(tenure) {
  return tenure.until(async () => {
    const { items } = (await tenure.api.get('/v1/operations')).body;
    return items.every(({ status }) => status !== 'queued' && status !== 'running');
  });
}

export const listedNames = async (page) => {
  await page.locator('[aria-busy=false]').waitFor();
  return page.getByRole('table', { name: 'Deployments' }).getByRole('link').allTextContents();
};

/** Waits until the field is marked as wrong, and described by this text. */
export async function seesAt(control, text) {
  const marked = control.and(control.page().locator('[aria-invalid=true], fieldset[aria-describedby]'));
  const remark = control.page().locator(`[id="${await marked.getAttribute('aria-describedby')}"]`);
  await remark.filter({ hasText: text }).waitFor();
}

export const group = (within, name) => within.getByRole('group', { name, exact: true });

export async function fillIn(within, typed) {
  for (const [label, value] of Object.entries(typed)) await field(within, label).fill(value);
}
