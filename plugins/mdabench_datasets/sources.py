"""Where the public files are. None of them is distributed with mdabench."""

from mdabench.data import RemoteFile

_AMCMDA = "YTang301/AMCMDA/0948ac04e184f5057b611bf348fa26ebc52294be/dataset"
_BENCHMARK_2019 = "Leibo-Liu/Benchmark-miRNA-disease-2019/eb3895e224dcea892e5997baba2dd4a7032607a6/Data"
_BIOSYN = "dmis-lab/BioSyn/c984e904e8c17bf9fa24e75c8bd80025efc43d6d"
_DISIMIR = "Wanff/DisiMiR/072f833a227704bdf89e8d9c6fdc61eeb66c802c"
_IMCMDA = "IMCMDAsourcecode/IMCMDA/1d1a63aed10c6ad560a3f14fa2fd4fab4520b390/IMCMDA source code"
_MDA_GCNFTG = "a96123155/MDA-GCNFTG/9daa30016c4784e34bd47fdac1e38a28bedaae15/data/database"
_MDA_SKF = "guofei-tju/MDA-SKF/1b738e848c5ffcaa6e64cda37fb08ace3ff525eb"
_MDHGI = "wengelearning/MDHGI/d98c13448700998bcaa1aa64d8111a5f013dcd73/Data"
_MESH_BUILDS = "jaytimm/mesh-builds/e64c41cec4cfc1298f4df6237212a64a16b8c4a9"
_MHMDA = "hauldhut/MHMDA/72d66ef48b33f51c38dc7f820fb1e749f0a05984"
_MMGCN = "Txinru/MMGCN/939f324c0753ffa7c80646122d2e0a26ca483bc4/datasets"
_SYNERGY_MD = "ZHANG-GY/SynergyMD/f6a38dba7bc3cce7292b78190bac5e8335388036"
TIMELY_MDA = "EchoChou990919/Timely-MDA/09e411e553fab543713624b421c66cfae8e77c6c/data"

# HMDD v1.0 (Lu et al. 2008), as processed for MISIM (Wang et al. 2010)
HMDD1_PAIRS = RemoteFile(
    f"{_AMCMDA}/HMDD v1.0/HMDD1.txt", "16d24a68757fe927a4baaeb3edde9bb831775895b9c04af4f7ed753ad03aa07f"
)
HMDD1_MIRNAS = RemoteFile(
    f"{_AMCMDA}/HMDD v1.0/miRNA_Name.xlsx", "9cd4442ee990c158d100a34212725dda26a4a60fd32361789a8c8060e32c7f1c"
)
HMDD1_DISEASES = RemoteFile(
    f"{_AMCMDA}/HMDD v1.0/Disease_Name.xlsx",
    "1aa87a7dac4431c0247fa758a014fdcc7d7cd3aec234757e380d4decdcddd5e1",
)
HMDD1_SEMANTIC = RemoteFile(
    f"{_AMCMDA}/HMDD v1.0/DisSim.txt", "e938be701e94c830fae51facc2a02cf9d3466c6f5af51e0fe1ada24e5e940a68"
)
HMDD1_MISIM = RemoteFile(
    f"{_AMCMDA}/HMDD v1.0/miRSim.txt", "b024df2e5e316afd50b684f4e93ae90abef321db6aabc8d788f82c04af9026f7"
)

# HMDD v2.0 (Li et al. 2014), as packaged with IMCMDA (Chen et al. 2018) and MDA-SKF (Jiang et al. 2018)
HMDD2_PAIRS = RemoteFile(
    f"{_IMCMDA}/1.miRNA-disease association/knowndiseasemirnainteraction.txt",
    "62d235e58c5680caf602b5ee1132695ce394764cc5c0086cc25403b38b895d61",
)
HMDD2_MIRNAS = RemoteFile(
    f"{_IMCMDA}/1.miRNA-disease association/miRNA name.xlsx",
    "7acf8c3c1a89514ea48dc6adf57b622f18378c5210ee08b7b91fe31432245022",
)
HMDD2_DISEASES = RemoteFile(
    f"{_IMCMDA}/1.miRNA-disease association/disease name.xlsx",
    "754843497bad833a8683d3fc7e7117682db771b445dca69804a7de28cc3cfba3",
)
HMDD2_SEMANTIC = RemoteFile(
    f"{_IMCMDA}/2.disease semantic similarity 1/disease semantic similarity matrix 1.txt",
    "aa46a442457a52575d57bf95d9389b1dc29a8a78a1ba9513a5bc1ec9f88cfa88",
)
HMDD2_SEMANTIC2 = RemoteFile(
    f"{_IMCMDA}/3.disease semantic similarity 2/disease semantic similarity matrix 2.txt",
    "c923d664928973463811fd0e911da0f40003db3abb2f64fd84854bebc9db9efa",
)
HMDD2_MISIM = RemoteFile(
    f"{_IMCMDA}/4.miNA functional simialrity/functional similarity matrix.txt",
    "f241f0c00734b8803d16c666266a26cb699d34721ef5746e9db1953ddb235f80",
)
HMDD2_SKF = RemoteFile(
    f"{_MDA_SKF}/You_dataset.mat", "91a3ad4b3e631db30420640d57761b7ad5061bba445d1b1b57b004d6ba9f87b0"
)

# HMDD v3.2 (Huang et al. 2019), as processed for MMGCN (Tang et al. 2021)
HMDD3_MATRIX = RemoteFile(
    f"{_MMGCN}/m_d.csv", "eb194359f2d33b6a8f84ddb67671d4689d4c39e3b7b7a8cd612766d33d4359f8"
)
HMDD3_MIRNAS = RemoteFile(
    f"{_MMGCN}/miR_name.csv", "1df7515e0144a936dfc3fa9190b5f49fa0387df0687f417aa20a451e19afeab4"
)
HMDD3_DISEASES = RemoteFile(
    f"{_MMGCN}/dis_name.csv", "d3d9fd27c5295f06ff0f4fa1bd8fb1ce20b919f55d442989bd19886b8d177d14"
)
HMDD3_SEMANTIC = RemoteFile(
    f"{_MMGCN}/d_d_s.csv", "d435f3dcc6a62e651f05a7bc9e6f4f9ef81cded525526efa88350c71e7621097"
)
HMDD3_SEQUENCES = RemoteFile(
    f"{_MMGCN}/miR-sequence.csv", "b81860546584194fa21e26e087af7fa21670ea5a62ac50b57c82d1ae21f10dc3"
)

# Part of HMDD v4.0 (Cui et al. 2024), as processed for SynergyMD
SYNERGY_MD_PAIRS = RemoteFile(
    f"{_SYNERGY_MD}/data/positive sample21213.npy",
    "154df16a11a06682b213e411428ebc00010a5c32753e64bb17204cc1f37ec235",
)

# miR2Disease (Jiang et al. 2009), with diseases as OMIM numbers
JIANG2010_PAIRS = RemoteFile(
    f"{_MHMDA}/Data/Phenotype2miRNAs_miR2Disease.csv",
    "2a593165fa74023b1f1bc0d1d3010e92f020503dd80024be4644326587e73292",
)

# MeSH (U.S. National Library of Medicine): of 2024 as extracted for Timely-MDA, of 2022 by J. Timm
MESH_HEADINGS_2024 = RemoteFile(
    f"{TIMELY_MDA}/our_data/nodes/diseases.tsv",
    "6ede0fdb5b4c31f861a78013317d421fc7e08e72d372af99e2daec966dafb55d",
)
MESH_TREE_2024 = RemoteFile(
    f"{TIMELY_MDA}/our_data/edges/disease_mtn_ui.json",
    "579f9b20bd6b042938d2b4aa7f944a2169177465390a7e86b9490ff460e55246",
)
MESH_TREE_2022 = RemoteFile(
    f"{_MESH_BUILDS}/download/mtrees2022.bin",
    "0aff04c3b4ebcd9a3be64a90103a4e824bd2251a247f1e70cf1e91776fdfdffc",
)
MESH_TERMS_2022 = RemoteFile(
    f"{_MESH_BUILDS}/data/data_mesh_thesaurus.rds",
    "a378a44e20f56543b8e0e592c045ce6faee34bf9f63b24f135eb0caa8adb7a59",
)

# MEDIC of 2012, the disease vocabulary of the Comparative Toxicogenomics Database
MEDIC = RemoteFile(
    f"{_BIOSYN}/preprocess/resources/medic_06Jul2012.txt",
    "4cee49829be79b7b71492ad275ea9373250446f15bbf485d728bde39dbffa156",
)

# miRBase (Kozomara et al. 2019), as extracted for Timely-MDA
MIRBASE_ALIASES = RemoteFile(
    f"{TIMELY_MDA}/entities/aliases.txt", "dbb9d973a5a7965585894ddb031b1f5384f75da74aa65a10e6ed4aea65838f8b"
)
MIRBASE_FAMILIES = RemoteFile(
    f"{TIMELY_MDA}/entities/miFam.dat", "f884dcda7987509e70ae47a37e780bbcbee650d0c65c9e447f98bed586ec2d59"
)
MIRBASE_HAIRPINS = RemoteFile(
    f"{TIMELY_MDA}/our_data/nodes/mirnas.tsv",
    "a88b9a49627844c32ba5a8f32c34bee3c23cfb3c86f5194a407dbf28dbd462db",
)

# HMDD v3.1 and dbDEMC (Yang et al. 2017), as prepared for the benchmark of Huang et al. 2019
HMDD31_NEW_PAIRS = RemoteFile(
    f"{_BENCHMARK_2019}/Benchmark 2019 data/benchmark2019.txt",
    "e1503b0dc6bf7269b7675c025c31fb331cccf5b339815a8b24641033a1cfa93b",
)
HMDD31_NAME_MAP = RemoteFile(
    f"{_BENCHMARK_2019}/Benchmark 2019 data/disease_mapping2019.txt",
    "3ec9e9b9b44476f622d90962a25db370079616f09e09c57c6a6d82b608238986",
)
DBDEMC_2019 = RemoteFile(
    f"{_BENCHMARK_2019}/Benchmark 2019 data/benchmark2019_dbDEMC.txt",
    "e81722b00299750ad3bccebf6329114611180dc412dcaa2a18f42662c3045514",
)

# dbDEMC and miR2Disease for 14 cancers, in the names of HMDD v2.0, from MDHGI (Chen et al. 2018)
DBDEMC_MAPPED = RemoteFile(
    f"{_MDHGI}/known miRNA disease associations in dbDEMC.txt",
    "166ebc2c5d5fcded20cbacf39726acb5174e10ae51ea612e52087746341fa581",
)
MIR2DISEASE_MAPPED = RemoteFile(
    f"{_MDHGI}/known miRNA disease associations in miR2Disease.txt",
    "3d876acc4fca8e3629a4d35a3f4825b63b7a3bc576e9d859eea36dc10861dc8b",
)

# Whole databases: miR2Disease and HMDD v3.2
MIR2DISEASE_ALL = RemoteFile(
    f"{_MDA_GCNFTG}/mir2disease_AllEntries.txt",
    "081cca33853d0c2c4ac41515541e1244e0cb0dae9fd7a8ca44ea0efe11b228d5",
)
HMDD32_REPORTS = RemoteFile(
    f"{_DISIMIR}/miRNA_databases/HMDD3_causal_info.csv",
    "a898306bf5923d7b939455a47d4c40e8ad1e49bb89db5a02b9202d767baa3a22",
)

# Timely-MDA (Zhou et al. 2024): its pairs by period. Its names are MIRBASE_HAIRPINS and MESH_HEADINGS_2024.
TIMELY_SPLIT = RemoteFile(
    f"{TIMELY_MDA}/our_data/split/train_val_test_timely.npy",
    "2d9998a04103d696337590cb016c3071ded545380e4ddeed75af039c5827b63c",
)
