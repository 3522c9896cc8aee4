import './offline.ts';
import { cleanUp } from './cleanup.ts';

afterEach(cleanUp);
