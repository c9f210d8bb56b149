"""Abbreviations and lay names of diseases that MeSH lacks. All three tables are model-labelled.

They only read a query. No dataset's names are merged by them.
"""

from collections.abc import Mapping, Sequence

from mdabench.data import term_keys

# MeSH heading -> what people call it. A name that stands under several headings is ambiguous.
NAMES = {
    # Cancers
    "Adenocarcinoma of Lung": ["LUAD", "LAC"],
    "Adrenocortical Carcinoma": ["ACC"],
    "Breast Neoplasms": ["BC", "BRCA"],
    "Carcinoma, Adenoid Cystic": ["ACC"],
    "Carcinoma, Basal Cell": ["BCC"],
    "Carcinoma, Hepatocellular": ["HCC", "LIHC"],
    "Carcinoma, Non-Small-Cell Lung": ["NSCLC"],
    "Carcinoma, Ovarian Epithelial": ["EOC"],
    "Carcinoma, Pancreatic Ductal": ["PDAC"],
    "Carcinoma, Renal Cell": ["RCC", "ccRCC", "KIRC"],
    "Carcinoma, Squamous Cell": ["SCC"],
    "Cholangiocarcinoma": ["CCA", "CHOL"],
    "Colonic Neoplasms": ["COAD", "CC"],
    "Colorectal Neoplasms": ["CRC", "bowel cancer"],
    "Endometrial Neoplasms": ["EC", "UCEC"],
    "Esophageal Neoplasms": ["EC", "ESCA", "gullet cancer"],
    "Esophageal Squamous Cell Carcinoma": ["ESCC"],
    "Gallbladder Neoplasms": ["GBC"],
    "Gastrointestinal Stromal Tumors": ["GIST"],
    "Glioblastoma": ["GBM"],
    "Hematologic Neoplasms": ["blood cancer"],
    "Hodgkin Disease": ["HL"],
    "Leukemia, Lymphocytic, Chronic, B-Cell": ["CLL"],
    "Leukemia, Myelogenous, Chronic, BCR-ABL Positive": ["CML"],
    "Leukemia, Myeloid, Acute": ["AML"],
    "Leukemia, Promyelocytic, Acute": ["APL"],
    "Lymphoma, Large B-Cell, Diffuse": ["DLBCL"],
    "Lymphoma, Mantle-Cell": ["MCL"],
    "Lymphoma, Non-Hodgkin": ["NHL"],
    "Melanoma": ["MM", "SKCM"],
    "Mesothelioma, Malignant": ["MM", "MPM"],
    "Multiple Myeloma": ["MM"],
    "Myelodysplastic Syndromes": ["MDS"],
    "Nasopharyngeal Carcinoma": ["NPC"],
    "Ovarian Neoplasms": ["OC"],
    "Pancreatic Neoplasms": ["PC", "PAAD"],
    "Precursor Cell Lymphoblastic Leukemia-Lymphoma": ["ALL"],
    "Prostatic Neoplasms": ["PC", "PCa", "PRAD"],
    "Prostatic Neoplasms, Castration-Resistant": ["CRPC"],
    "Small Cell Lung Carcinoma": ["SCLC"],
    "Squamous Cell Carcinoma of Head and Neck": ["HNSC", "OSCC"],
    "Stomach Neoplasms": ["GC", "STAD"],
    "Thyroid Cancer, Papillary": ["PTC"],
    "Triple Negative Breast Neoplasms": ["TNBC"],
    "Urinary Bladder Neoplasms": ["BC", "BLCA"],
    "Uterine Cervical Neoplasms": ["CC", "CESC"],
    "Uterine Neoplasms": ["womb cancer"],
    # Heart, vessels and lungs
    "Acute Coronary Syndrome": ["ACS"],
    "Acute Lung Injury": ["ALI"],
    "Aortic Aneurysm, Abdominal": ["AAA"],
    "Aortic Dissection": ["AD"],
    "Aortic Valve Stenosis": ["AS"],
    "Atherosclerosis": ["AS"],
    "Atrial Fibrillation": ["AF", "AFib"],
    "Cardiomyopathy, Dilated": ["DCM"],
    "Cardiomyopathy, Hypertrophic": ["HCM"],
    "Cardiovascular Diseases": ["CVD"],
    "Coronary Artery Disease": ["CAD"],
    "Coronary Disease": ["CHD"],
    "Cystic Fibrosis": ["CF"],
    "Heart Defects, Congenital": ["CHD"],
    "Heart Failure": ["HF", "CHF"],
    "Hypertension": ["HTN"],
    "Idiopathic Pulmonary Fibrosis": ["IPF"],
    "Myocardial Infarction": ["MI", "AMI"],
    "Peripheral Arterial Disease": ["PAD"],
    "Pulmonary Arterial Hypertension": ["PAH"],
    "Pulmonary Disease, Chronic Obstructive": ["COAD"],
    "Pulmonary Embolism": ["PE"],
    "Respiratory Distress Syndrome": ["ARDS"],
    "Sleep Apnea, Obstructive": ["OSA"],
    "Venous Thrombosis": ["DVT"],
    # Metabolism, liver, gut and kidneys
    "Acute Kidney Injury": ["AKI"],
    "Celiac Disease": ["CD"],
    "Colitis, Ulcerative": ["UC"],
    "Crohn Disease": ["CD", "Crohn"],
    "Diabetes Mellitus": ["DM", "diabetes"],
    "Diabetes Mellitus, Type 1": ["T1D", "T1DM"],
    "Diabetes Mellitus, Type 2": ["T2D", "T2DM"],
    "Diabetes, Gestational": ["GDM"],
    "Diabetic Cardiomyopathies": ["DCM"],
    "Diabetic Nephropathies": ["DN", "DKD"],
    "Diabetic Neuropathies": ["DN"],
    "Diabetic Retinopathy": ["DR"],
    "Gastroesophageal Reflux": ["GORD", "acid reflux"],
    "Inflammatory Bowel Diseases": ["IBD"],
    "Irritable Bowel Syndrome": ["IBS"],
    "Liver Cirrhosis": ["cirrhosis"],
    "Metabolic Syndrome": ["MS", "MetS"],
    "Non-alcoholic Fatty Liver Disease": ["NASH", "MAFLD", "MASLD", "MASH"],
    "Renal Insufficiency, Chronic": ["CKD"],
    # Nerves, mind and eyes
    "Alzheimer Disease": ["AD", "Alzheimer"],
    "Amyotrophic Lateral Sclerosis": ["ALS"],
    "Anxiety Disorders": ["anxiety"],
    "Autism Spectrum Disorder": ["ASD"],
    "Bipolar Disorder": ["bipolar"],
    "Brain Injuries, Traumatic": ["TBI"],
    "Cognitive Dysfunction": ["MCI"],
    "Depressive Disorder": ["depression"],
    "Depressive Disorder, Major": ["MDD", "major depression"],
    "Epilepsy, Temporal Lobe": ["TLE"],
    "Frontotemporal Dementia": ["FTD"],
    "Heart Septal Defects, Atrial": ["ASD"],
    "Hirschsprung Disease": ["HD"],
    "Huntington Disease": ["HD", "Huntington"],
    "Macular Degeneration": ["AMD"],
    "Motor Neuron Disease": ["MND", "motor neurone disease"],
    "Multiple Sclerosis": ["MS"],
    "Muscular Atrophy, Spinal": ["SMA"],
    "Muscular Dystrophy, Duchenne": ["DMD"],
    "Parkinson Disease": ["PD", "Parkinson"],
    "Spinal Cord Injuries": ["SCI"],
    # Infections
    "COVID-19": ["COVID", "SARS-CoV-2"],
    "HIV Infections": ["HIV"],
    "Hemorrhagic Fever, Ebola": ["Ebola"],
    "Hepatitis B": ["HBV"],
    "Hepatitis C": ["HCV"],
    "Influenza, Human": ["flu"],
    "Papillomavirus Infections": ["HPV"],
    "Post-Acute COVID-19 Syndrome": ["long COVID"],
    "Severe Acute Respiratory Syndrome": ["SARS"],
    "Tuberculosis": ["TB"],
    # Others
    "Arthritis, Rheumatoid": ["RA"],
    "Dermatitis, Atopic": ["AD"],
    "Intervertebral Disc Degeneration": ["IDD", "IVDD"],
    "Lupus Erythematosus, Systemic": ["SLE", "lupus"],
    "Osteoarthritis": ["OA"],
    "Polycystic Ovary Syndrome": ["PCOS"],
    "Pre-Eclampsia": ["PE"],
    "Prostatic Hyperplasia": ["BPH"],
    "Scleroderma, Systemic": ["SSc"],
    "Spondylitis, Ankylosing": ["AS"],
}

# Words for one organ, any of which may stand for another.
_ORGANS = (
    ("kidney", "renal"),
    ("liver", "hepatic"),
    ("stomach", "gastric"),
    ("lung", "pulmonary"),
    ("heart", "cardiac"),
    ("skin", "cutaneous"),
    ("mouth", "oral"),
    ("breast", "mammary"),
    ("brain", "cerebral"),
    ("colon", "colonic"),
    ("rectum", "rectal"),
    ("ovary", "ovarian"),
    ("prostate", "prostatic"),
    ("pancreas", "pancreatic"),
    ("esophagus", "esophageal"),
    ("larynx", "laryngeal"),
    ("testis", "testicular", "testicle"),
)
# A word -> what to try in its place. A tumour may be benign, so it is never read as a carcinoma.
_KINDS = {
    "cancer": ("neoplasm", "carcinoma"),
    "carcinoma": ("cancer", "neoplasm"),
    "adenocarcinoma": ("carcinoma", "cancer"),
    "tumor": ("neoplasm",),
    "disease": ("disorder",),
    "disorder": ("disease",),
}


def names() -> Mapping[str, Sequence[str]]:
    """For `Thesaurus.everyday_names`."""
    found: dict[str, list[str]] = {}
    for heading, others in NAMES.items():
        for key in term_keys(others):
            found.setdefault(key, []).append(heading)
    return found


def near_words() -> Mapping[str, Sequence[str]]:
    """For `Thesaurus.near_words`."""
    organs = {word: [other for other in words if other != word] for words in _ORGANS for word in words}
    near = {**organs, **_KINDS}
    return dict(zip(term_keys(near), near.values(), strict=True))
