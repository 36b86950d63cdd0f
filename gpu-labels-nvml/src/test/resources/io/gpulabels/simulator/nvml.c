/*
 * A simulated libnvidia-ml.so.1 with MIG, fabric and fault injection.
 *
 * It reads nvml.conf from its own folder, at nvmlInit and at each device count, so a test can change
 * the hardware under a running process. If calls.log exists there, each call's name is appended to it.
 * -DOLD_DRIVER leaves out the functions that R470 lacks, and -DNO_FABRIC_V the one that R535 lacks.
 *
 * nvml.conf, one record a line (profile and mig belong to the gpu above them):
 *   driver VERSION CUDA_VERSION
 *   gpu MIB CC_MAJOR CC_MINOR BUS_ID PCI_DEVICE MIG_MODE MIG_PENDING VIRTUALIZATION FABRIC_STATE CLIQUE CLUSTER NAME
 *   profile INDEX ID SLICES SMS COPY DECODERS ENCODERS JPEG OFA MIB NAME
 *   mig GI_ID CI_ID PROFILE_INDEX CI_SLICES
 *   fail GPU FUNCTION_PREFIX CODE      (GPU -1: any; CODE -1: hang until a file named release is there)
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OK, UNINITIALIZED, INVALID_ARGUMENT, NOT_SUPPORTED, NOT_FOUND = 6, INSUFFICIENT_SIZE,
       DRIVER_NOT_LOADED = 9, VERSION_MISMATCH = 25 };
enum { MAX_GPUS = 128, MAX_MIGS = 8, PROFILES = 17, MAX_FAULTS = 32 };

typedef unsigned int u32;
typedef unsigned long long u64;
typedef struct { u32 id, p2p, slices, instances, sms, copy, decoders, encoders, jpeg, ofa; u64 mib; } ProfileInfo;
typedef struct { int present; ProfileInfo info; char name[96]; } Profile;
typedef struct Gpu Gpu;
typedef struct { Gpu *gpu; int is_mig; u32 gi, ci, profile, ci_slices; } Device;
struct Gpu {
  Device self, migs[MAX_MIGS];
  Profile profiles[PROFILES];
  int index, mig_count, major, minor, mig_mode, mig_pending;
  u32 pci_device, virtualization, fabric_state, clique, cluster;
  u64 mib;
  char bus_id[16], name[96];
};
typedef struct { int gpu, code; char function[64]; } Fault;

static Gpu gpus[MAX_GPUS];
static Fault faults[MAX_FAULTS];
static int gpu_count, fault_count, cuda_version, sessions, unlogged;
static char driver_version[80];
static const u32 CI_PROFILE_SLICES[] = {1, 2, 3, 4, 7};

static void parse(const char *line) {
  Gpu g = {0}, *last = &gpus[gpu_count ? gpu_count - 1 : 0];
  Profile p = {.present = 1};
  Device m = {.gpu = last, .is_mig = 1};
  Fault f;
  u32 index;
  if (sscanf(line, "driver %79s %d", driver_version, &cuda_version) == 2) return;
  if (sscanf(line, "gpu %llu %d %d %15s %x %d %d %u %u %u %u %95[^\n]", &g.mib, &g.major, &g.minor, g.bus_id,
             &g.pci_device, &g.mig_mode, &g.mig_pending, &g.virtualization, &g.fabric_state, &g.clique,
             &g.cluster, g.name) == 12 && gpu_count < MAX_GPUS) {
    g.index = gpu_count;
    g.self.gpu = &gpus[gpu_count];
    gpus[gpu_count++] = g;
  } else if (sscanf(line, "profile %u %u %u %u %u %u %u %u %u %llu %95[^\n]", &index, &p.info.id, &p.info.slices,
                    &p.info.sms, &p.info.copy, &p.info.decoders, &p.info.encoders, &p.info.jpeg, &p.info.ofa,
                    &p.info.mib, p.name) == 11 && index < PROFILES) {
    p.info.instances = 7 / p.info.slices;
    last->profiles[index] = p;
  } else if (sscanf(line, "mig %u %u %u %u", &m.gi, &m.ci, &m.profile, &m.ci_slices) == 4
             && last->mig_count < MAX_MIGS) {
    last->migs[last->mig_count++] = m;
  } else if (sscanf(line, "fail %d %63s %d", &f.gpu, f.function, &f.code) == 3 && fault_count < MAX_FAULTS) {
    faults[fault_count++] = f;
  }
}

static const char *beside(char path[4096], const char *name) {
  Dl_info self;
  dladdr((void *)parse, &self);
  snprintf(path, 4096, "%.*s/%s", (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname, name);
  return path;
}

static int load(void) {
  static struct stat seen;
  struct stat now;
  char path[4096], line[512];
  beside(path, "nvml.conf");
  if (stat(path, &now)) return DRIVER_NOT_LOADED;
  if (seen.st_ino == now.st_ino && !memcmp(&seen.st_mtim, &now.st_mtim, sizeof now.st_mtim)) return OK;
  FILE *conf = fopen(path, "r");
  if (!conf) return DRIVER_NOT_LOADED;
  seen = now;
  gpu_count = fault_count = 0;
  while (fgets(line, sizeof line, conf)) parse(line);
  fclose(conf);
  return OK;
}

static void record(const char *function) {
  char path[4096];
  int fd = unlogged ? -1 : open(beside(path, "calls.log"), O_WRONLY | O_APPEND);
  if ((unlogged = fd < 0)) return;
  dprintf(fd, "%s\n", function);
  close(fd);
}

__attribute__((constructor)) static void loaded(void) { record("dlopen"); }

static int injected(const char *function, int gpu) {
  for (Fault *f = faults; f < faults + fault_count; f++) {
    if ((f->gpu != -1 && f->gpu != gpu) || strncmp(function, f->function, strlen(f->function))) continue;
    char path[4096];
    while (f->code == -1 && access(beside(path, "release"), F_OK)) usleep(5000);
    return f->code == -1 ? OK : f->code;
  }
  return OK;
}

static int enter(const char *function, int gpu) {
  record(function);
  return sessions ? injected(function, gpu) : UNINITIALIZED;
}

#define ENTER(gpu) do { int code = enter(__func__, gpu); if (code) return code; } while (0)
#define ENTER_DEVICE(d) do { if (!(d)) return INVALID_ARGUMENT; ENTER((d)->gpu->index); } while (0)
#define REQUIRE(condition, code) do { if (!(condition)) return code; } while (0)
#define STRUCT_VERSION(type, n) ((u32)sizeof(type) | (n) << 24)

static int text(char *out, u32 size, const char *value) {
  REQUIRE(strlen(value) < size, INSUFFICIENT_SIZE);
  strcpy(out, value);
  return OK;
}

static int start(const char *function) {
  unlogged = 0;
  record(function);
  int code = load();
  if (!code) code = injected(function, -1);
  if (!code) __sync_fetch_and_add(&sessions, 1);
  return code;
}

int nvmlInit_v2(void) { return start(__func__); }
int nvmlInitWithFlags(u32 flags) { (void)flags; return start(__func__); }
int nvmlShutdown(void) { ENTER(-1); __sync_fetch_and_sub(&sessions, 1); return OK; }

const char *nvmlErrorString(int code) {
  switch (code) {
    case 0: return "Success";
    case 3: return "Not Supported";
    case 4: return "Insufficient Permissions";
    case 9: return "Driver Not Loaded";
    case 15: return "GPU is lost";
    case 18: return "Driver/library version mismatch";
    default: return "Unknown Error";
  }
}

int nvmlSystemGetDriverVersion(char *out, u32 size) { ENTER(-1); return text(out, size, driver_version); }
int nvmlSystemGetCudaDriverVersion(int *out) { ENTER(-1); *out = cuda_version; return OK; }
int nvmlSystemGetCudaDriverVersion_v2(int *out) { ENTER(-1); *out = cuda_version; return OK; }
int nvmlDeviceGetCount_v2(u32 *out) { load(); ENTER(-1); *out = gpu_count; return OK; }

int nvmlDeviceGetHandleByIndex_v2(u32 index, Device **out) {
  ENTER((int)index);
  REQUIRE(index < (u32)gpu_count, INVALID_ARGUMENT);
  *out = &gpus[index].self;
  return OK;
}

/* A MIG device's name carries no +me or +gfx here: only its profile tells those apart. */
int nvmlDeviceGetName(Device *d, char *out, u32 size) {
  ENTER_DEVICE(d);
  if (!d->is_mig) return text(out, size, d->gpu->name);
  char name[200];
  const char *profile = d->gpu->profiles[d->profile].name;
  snprintf(name, sizeof name, "%s %.*s", d->gpu->name, (int)strcspn(profile, "+-"), profile);
  return text(out, size, name);
}

int nvmlDeviceGetUUID(Device *d, char *out, u32 size) {
  ENTER_DEVICE(d);
  char uuid[48];
  snprintf(uuid, sizeof uuid, "%s-5e1f0c3a-%04x-4000-8000-%06x%06x", d->is_mig ? "MIG" : "GPU",
           d->gpu->index, d->gi, d->ci);
  return text(out, size, uuid);
}

static u64 bytes(Device *d) { return (d->is_mig ? d->gpu->profiles[d->profile].info.mib : d->gpu->mib) << 20; }

typedef struct { u64 total, free, used; } Memory;
int nvmlDeviceGetMemoryInfo(Device *d, Memory *out) {
  ENTER_DEVICE(d);
  *out = (Memory){bytes(d), bytes(d), 0};
  return OK;
}

int nvmlDeviceGetCudaComputeCapability(Device *d, int *major, int *minor) {
  ENTER_DEVICE(d);
  *major = d->gpu->major;
  *minor = d->gpu->minor;
  return OK;
}

typedef struct { char legacy_id[16]; u32 domain, bus, device, ids, subsystem_ids; char bus_id[32]; } Pci;
int nvmlDeviceGetPciInfo_v3(Device *d, Pci *out) {
  ENTER_DEVICE(d);
  *out = (Pci){.ids = d->gpu->pci_device << 16 | 0x10de};
  sscanf(d->gpu->bus_id, "%x:%x:%x", &out->domain, &out->bus, &out->device);
  snprintf(out->legacy_id, sizeof out->legacy_id, "%04X:%02X:%02X.0", out->domain, out->bus, out->device);
  snprintf(out->bus_id, sizeof out->bus_id, "%08X:%02X:%02X.0", out->domain, out->bus, out->device);
  return OK;
}

int nvmlDeviceGetIndex(Device *d, u32 *out) { ENTER_DEVICE(d); *out = d->gpu->index; return OK; }
int nvmlDeviceGetMinorNumber(Device *d, u32 *out) { ENTER_DEVICE(d); *out = d->gpu->index; return OK; }
int nvmlDeviceGetVirtualizationMode(Device *d, u32 *out) { ENTER_DEVICE(d); *out = d->gpu->virtualization; return OK; }

int nvmlDeviceGetMigMode(Device *d, u32 *current, u32 *pending) {
  ENTER_DEVICE(d);
  REQUIRE(d->gpu->mig_mode >= 0, NOT_SUPPORTED);
  *current = d->gpu->mig_mode;
  *pending = d->gpu->mig_pending;
  return OK;
}

int nvmlDeviceGetMaxMigDeviceCount(Device *d, u32 *out) {
  ENTER_DEVICE(d);
  *out = d->gpu->mig_mode < 0 ? 0 : 7;
  return OK;
}

/* Indexes can have holes: the last of two to six devices sits at index 6. */
int nvmlDeviceGetMigDeviceHandleByIndex(Device *d, u32 index, Device **out) {
  ENTER_DEVICE(d);
  REQUIRE(index < 7, INVALID_ARGUMENT);
  u32 count = d->gpu->mig_count, last = count > 1 ? 6 : 0;
  REQUIRE(count && (index == last || index + 1 < count), NOT_FOUND);
  *out = &d->gpu->migs[index == last ? count - 1 : index];
  return OK;
}

int nvmlDeviceIsMigDeviceHandle(Device *d, u32 *out) { ENTER_DEVICE(d); *out = d->is_mig; return OK; }
int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(Device *d, Device **out) { ENTER_DEVICE(d); *out = &d->gpu->self; return OK; }
int nvmlDeviceGetGpuInstanceId(Device *d, u32 *out) { ENTER_DEVICE(d); REQUIRE(d->is_mig, NOT_SUPPORTED); *out = d->gi; return OK; }
int nvmlDeviceGetComputeInstanceId(Device *d, u32 *out) { ENTER_DEVICE(d); REQUIRE(d->is_mig, NOT_SUPPORTED); *out = d->ci; return OK; }

typedef struct { u32 sms, copy, decoders, encoders, jpeg, ofa, gi_slices, ci_slices; u64 mib; } Attributes;
int nvmlDeviceGetAttributes_v2(Device *d, Attributes *out) {
  ENTER_DEVICE(d);
  REQUIRE(d->is_mig, NOT_SUPPORTED);
  ProfileInfo p = d->gpu->profiles[d->profile].info;
  *out = (Attributes){p.sms * d->ci_slices / p.slices, p.copy, p.decoders, p.encoders, p.jpeg, p.ofa,
                      p.slices, d->ci_slices, p.mib};
  return OK;
}

/* A GPU instance's handle is that of its first MIG device, a compute instance's that of its own. */
int nvmlDeviceGetGpuInstanceById(Device *d, u32 id, Device **out) {
  ENTER_DEVICE(d);
  for (Device *m = d->gpu->migs; m < d->gpu->migs + d->gpu->mig_count; m++)
    if (m->gi == id) return *out = m, OK;
  return NOT_FOUND;
}

int nvmlDeviceGetGpuInstances(Device *d, u32 profile_id, Device **out, u32 *count) {
  ENTER_DEVICE(d);
  REQUIRE(d->gpu->mig_mode == 1, NOT_SUPPORTED);
  *count = 0;
  for (Device *m = d->gpu->migs; m < d->gpu->migs + d->gpu->mig_count; m++)
    if (m->ci == 0 && d->gpu->profiles[m->profile].info.id == profile_id) out[(*count)++] = m;
  return OK;
}

int nvmlGpuInstanceGetComputeInstanceById(Device *gi, u32 id, Device **out) {
  ENTER_DEVICE(gi);
  for (Device *m = gi->gpu->migs; m < gi->gpu->migs + gi->gpu->mig_count; m++)
    if (m->gi == gi->gi && m->ci == id) return *out = m, OK;
  return NOT_FOUND;
}

typedef struct { Device *device; u32 id, profile_id, start, size; } GiInfo;
int nvmlGpuInstanceGetInfo(Device *gi, GiInfo *out) {
  ENTER_DEVICE(gi);
  ProfileInfo p = gi->gpu->profiles[gi->profile].info;
  *out = (GiInfo){&gi->gpu->self, gi->gi, p.id, 0, p.slices};
  return OK;
}

typedef struct { Device *device, *gi; u32 id, profile_id, start, size; } CiInfo;
int nvmlComputeInstanceGetInfo_v2(Device *ci, CiInfo *out) {
  ENTER_DEVICE(ci);
  *out = (CiInfo){&ci->gpu->self, ci - ci->ci, ci->ci, ci->ci_slices == 7 ? 4 : ci->ci_slices - 1, 0, ci->ci_slices};
  return OK;
}

int nvmlDeviceGetGpuInstanceProfileInfo(Device *d, u32 index, ProfileInfo *out) {
  ENTER_DEVICE(d);
  REQUIRE(index < PROFILES, INVALID_ARGUMENT);
  REQUIRE(d->gpu->profiles[index].present, NOT_SUPPORTED);
  *out = d->gpu->profiles[index].info;
  return OK;
}

typedef struct { u32 id, slices, instances, sms, copy, decoders, encoders, jpeg, ofa; } CiProfileInfo;
int nvmlGpuInstanceGetComputeInstanceProfileInfo(Device *gi, u32 index, u32 engine, CiProfileInfo *out) {
  ENTER_DEVICE(gi);
  ProfileInfo p = gi->gpu->profiles[gi->profile].info;
  REQUIRE(engine == 0 && index < 5 && CI_PROFILE_SLICES[index] <= p.slices, NOT_SUPPORTED);
  u32 slices = CI_PROFILE_SLICES[index];
  *out = (CiProfileInfo){index, slices, p.slices / slices, p.sms * slices / p.slices, p.copy, p.decoders,
                         p.encoders, p.jpeg, p.ofa};
  return OK;
}

#ifndef OLD_DRIVER
typedef struct { u32 version; u64 total, reserved, free, used; } MemoryV2;
int nvmlDeviceGetMemoryInfo_v2(Device *d, MemoryV2 *out) {
  ENTER_DEVICE(d);
  REQUIRE(out->version == STRUCT_VERSION(MemoryV2, 2), VERSION_MISMATCH);
  *out = (MemoryV2){out->version, bytes(d), 0, bytes(d), 0};
  return OK;
}

typedef struct { unsigned char cluster[16]; int status; u32 clique; unsigned char state; } Fabric;
static int fabric(Gpu *gpu, Fabric *out) {
  REQUIRE(gpu->fabric_state, NOT_SUPPORTED);
  for (int i = 0; i < 16; i++) out->cluster[i] = gpu->cluster * (i + 1) * 37;
  out->status = OK;
  out->clique = gpu->clique;
  out->state = gpu->fabric_state;
  return OK;
}
int nvmlDeviceGetGpuFabricInfo(Device *d, Fabric *out) { ENTER_DEVICE(d); return fabric(d->gpu, out); }

#ifndef NO_FABRIC_V
typedef struct { u32 version; Fabric fabric; u32 health_mask; } FabricV2;
int nvmlDeviceGetGpuFabricInfoV(Device *d, FabricV2 *out) {
  ENTER_DEVICE(d);
  REQUIRE(out->version == STRUCT_VERSION(FabricV2, 2), VERSION_MISMATCH);
  out->health_mask = 0;
  return fabric(d->gpu, &out->fabric);
}
#endif
#endif
