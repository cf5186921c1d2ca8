// scripts/site.js fills these in.
declare const WORKER_SOURCE: string;
declare const CORE_FILE: string;
declare const OFFLINE_FILES: string[];
declare const OFFLINE_VERSION: string;
